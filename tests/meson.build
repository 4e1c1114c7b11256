assert(build_gui and opencl.found(), 'The tests need the gui and opencl features')

support_base = declare_dependency(
  include_directories: '.',
  dependencies: [core_dep, libprof_dep, threads, cc.find_library('csv', has_headers: 'csv.h')],
)
support_dep = declare_dependency(
  link_with: static_library(
    'support',
    'support/inspect.c',
    'support/program.c',
    dependencies: support_base,
  ),
  dependencies: support_base,
)
device_dep = declare_dependency(
  sources: files('support/device.c'),
  dependencies: [libprof_opencl_dep, opencl_dep],
)

test_env = {
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_DEBUG': 'fatal-warnings',
  'POCL_CACHE_DIR': meson.current_build_dir() / 'pocl-cache',
  'TEST_CLI': prof_cli.full_path(),
  'TEST_DEMO': demo.full_path(),
  'TEST_VIEWER': prof_viewer.full_path(),
}
with_display = find_program('with-display.sh')

# Folder, name, and what it needs besides the support code.
foreach entry : [
  ['record', 'zones', []],
  ['record', 'threads', []],
  ['record', 'segment', []],
  ['snapshot', 'figures', []],
  ['snapshot', 'csv', []],
  ['snapshot', 'ring', []],
  ['snapshot', 'reading', []],
  ['opencl', 'events', [device_dep]],
  ['core', 'layout', []],
  ['cli', 'cli', []],
  ['ui', 'window', [ui_dep]],
  ['ui', 'viewer', []],
]
  program = executable(
    'test-' + entry[1],
    entry[0] / 'test-' + entry[1] + '.c',
    dependencies: [support_dep] + entry[2],
  )
  on_screen = entry[0] == 'ui'
  test(
    entry[1],
    on_screen ? with_display : program,
    args: on_screen ? [program] : [],
    suite: entry[0],
    env: test_env,
    depends: [prof_cli, demo, prof_viewer],
    protocol: 'tap',
    is_parallel: not on_screen,
    timeout: 180,
  )
endforeach

test(
  'install',
  find_program('install/test-install.sh'),
  args: [
    find_program('meson').full_path(),
    meson.project_build_root(),
    get_option('prefix'),
    get_option('libdir'),
  ],
  suite: 'install',
  depends: [libprof, libprof_opencl, prof_cli, prof_viewer],
  protocol: 'tap',
  timeout: 120,
)

subdir('bench')
