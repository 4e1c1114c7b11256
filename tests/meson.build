# Without every feature, as in a cross build, there are only the library's own tests.
has_everything = build_gui and opencl.found() and build_auto

support_base = declare_dependency(
  include_directories: '.',
  dependencies: [core_dep, libprof_dep, threads],
)
support_dep = declare_dependency(
  link_with: static_library(
    'support',
    'support/cli.c',
    'support/container.c',
    'support/far-end.c',
    'support/inspect.c',
    'support/made-up-model.c',
    'support/made-up-samples.c',
    'support/program.c',
    'support/recording.c',
    'support/work.c',
    dependencies: support_base,
  ),
  dependencies: support_base,
)
planted_dep = declare_dependency(sources: 'core/findings/planted.c')
subdir('guest/plug-ins')
subdir('core/sampling')
subdir('adapters/preload')

test_env = {
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_DEBUG': 'fatal-warnings',
  'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
  'POCL_CACHE_DIR': meson.current_build_dir() / 'pocl-cache',
  'TEST_CLI': prof_cli.full_path(),
}
test_depends = [prof_cli, timer_library] + plug_in_parts + work_plug_ins
test_depends += preload_parts + adapter_libraries

if has_everything
  device_dep = declare_dependency(
    link_with: static_library(
      'devices',
      'support/device.c',
      'support/mock.c',
      dependencies: [support_base, opencl_dep],
    ),
    dependencies: [opencl_dep, libdl],
  )
  scene_dep = declare_dependency(
    link_with: static_library(
      'scenes',
      'support/scene.c',
      'support/screen.c',
      dependencies: [support_base, ui_base],
    ),
    dependencies: ui_dep,
  )
  clock_dep = declare_dependency(link_with: collector_library)

  mock_driver = shared_library(
    'mock-driver',
    'opencl/mock/driver.c',
    'opencl/mock/faults.c',
    'opencl/mock/manners.c',
    dependencies: opencl_headers,
    gnu_symbol_visibility: 'hidden',
  )
  subdir('opencl/blind')

  test_env += {
    'TEST_DEMO': demo.full_path(),
    'TEST_LAYER': layer.full_path(),
    'TEST_MOCK': mock_driver.full_path(),
    'TEST_VIEWER': prof_viewer.full_path(),
  }
  # Not linked_user: Meson would put its loader on every test's LD_LIBRARY_PATH.
  test_depends += [demo, layer, mock_driver, opening_user, prof_probe]
else
  # The table of tests names these.
  foreach name : ['clock', 'device', 'libprof_auto', 'libprof_opencl', 'scene']
    set_variable(name + '_dep', [])
  endforeach
endif
with_display = find_program('with-display.sh')

# `./dev check` runs these under TSan too. It cannot see into GTK or a real driver.
threaded = [
  'annotations', 'control', 'exits', 'fork', 'history', 'hostile', 'instruments', 'iterations',
  'life-cycle', 'live', 'mock', 'model', 'pause', 'readout', 'remote', 'reset', 'ring', 'run-set',
  'threads', 'paths', 'fibers', 'run-keeper', 'drivers',
  'locks', 'allocations',
]

# `./dev test` leaves these to `./dev check`, so that it stays within five minutes.
slow = [
  'doctor', 'findings', 'investigating', 'large-files', 'live', 'opening', 'random-input',
  'sampled-hosts', 'sampling',
]

test_programs = {}
threaded_programs = []
# Folder, name, and what it needs besides the support code.
foreach entry : [
  ['record', 'zones', []],
  ['record', 'threads', []],
  ['record', 'paths', []],
  ['record', 'fibers', []],
  ['record', 'segment', []],
  ['record', 'iterations', []],
  ['record', 'reset', []],
  ['record', 'pause', []],
  ['record', 'instruments', []],
  ['record', 'perf-events', [libdl]],
  ['record', 'annotations', []],
  ['record', 'readout', []],
  ['record', 'first', []],
  ['record', 'overhead', []],
  ['record', 'model', [declare_dependency(sources: 'record/model.c')]],
  ['guest', 'life-cycle', []],
  ['guest', 'fork', []],
  ['guest', 'signals', []],
  ['guest', 'scale', []],
  ['guest', 'surroundings', []],
  ['guest', 'overlay', []],
  ['guest', 'ranks', []],
  ['snapshot', 'live', []],
  ['snapshot', 'hostile', []],
  ['snapshot', 'figures', []],
  ['snapshot', 'recursion', []],
  ['snapshot', 'functions', []],
  ['snapshot', 'bucket-list', []],
  ['snapshot', 'csv', []],
  ['snapshot', 'ring', []],
  ['snapshot', 'read-segment', []],
  ['opencl', 'clock', [clock_dep]],
  ['opencl', 'call-sites', [device_dep, libprof_opencl_dep]],
  ['opencl', 'events', [device_dep, libprof_opencl_dep]],
  ['opencl', 'layer', [device_dep]],
  ['opencl', 'occupancy', [clock_dep]],
  ['opencl', 'busy', [device_dep]],
  ['opencl', 'device-memory', [device_dep]],
  ['opencl', 'extensions', [device_dep, libprof_opencl_dep]],
  ['opencl', 'loaders', []],
  ['opencl', 'builds', [device_dep]],
  ['opencl', 'variants', [device_dep]],
  ['opencl', 'mock', [device_dep]],
  ['opencl', 'drivers', [device_dep, libprof_opencl_dep]],
  ['opencl', 'exits', [device_dep]],
  ['opencl', 'names', [device_dep, libprof_opencl_dep]],
  ['opencl', 'control', [device_dep, libprof_opencl_dep]],
  ['adapters/preload', 'allocations', [libdl]],
  ['adapters/preload', 'locks', []],
  ['adapters/preload', 'hosts', []],
  ['core/layout', 'flame-layout', []],
  ['core/layout', 'histogram-layout', []],
  ['core/layout', 'table-rows', []],
  ['core/layout', 'time-window', []],
  ['core/layout', 'timeline-layout', []],
  ['core/view', 'palette', []],
  ['core/findings', 'findings', [planted_dep, sampled_dep]],
  ['core/findings', 'device-findings', [planted_dep, device_dep]],
  ['core/symbols', 'lines', [libprof_auto_dep]],
  ['core/view', 'view', []],
  ['core/view', 'function-views', []],
  ['core/live', 'run-set', []],
  ['core/sampling', 'sample-tree', [sampled_dep]],
  ['core/sampling', 'sampling', [sampled_dep]],
  ['core/sampling', 'sampled-hosts', [sampled_dep]],
  ['core/session', 'restart-watcher', []],
  ['core/launch', 'launching', []],
  ['core/launch', 'run-keeper', []],
  ['core/launch', 'features', []],
  ['core/history', 'history', []],
  ['core/history', 'waits', []],
  ['core/code', 'code', []],
  ['core/history', 'command-details', [device_dep]],
  ['core/range', 'ranges', []],
  ['core/range', 'device-usage', []],
  ['core/formats', 'csv-import', []],
  ['core/formats', 'files', []],
  ['core/formats', 'function-formats', []],
  ['core/formats', 'imports', []],
  ['core/diff', 'diff', []],
  ['core/diff', 'verdicts', []],
  ['core/remote', 'remote', []],
  ['cli', 'cli', []],
  ['cli', 'doctor', []],
  ['cli', 'exports', []],
  ['cli', 'report', []],
  ['cli', 'variant-names', []],
  ['cli', 'children', []],
  ['cli', 'interrupted-saves', []],
  ['cli', 'metric-names', []],
  ['cli', 'large-files', []],
  ['cli', 'out-of-memory', []],
  ['ui', 'window', [scene_dep]],
  ['ui', 'summary', [scene_dep]],
  ['ui', 'timeline', [scene_dep]],
  ['ui', 'source', [scene_dep]],
  ['ui', 'commands', [scene_dep, device_dep]],
  ['ui', 'investigating', [scene_dep]],
  ['ui', 'opening', [scene_dep]],
  ['ui', 'estimates', [scene_dep]],
  ['ui', 'launch', [scene_dep, device_dep]],
  ['ui', 'tuning', [scene_dep, device_dep]],
  ['ui', 'random-input', [scene_dep]],
  ['ui', 'viewer', []],
]
  if not has_everything and entry[0] not in ['record', 'guest', 'snapshot']
    continue
  endif
  # A sanitizer cannot start under a limit on address space.
  if entry[1] == 'out-of-memory' and get_option('b_sanitize') != 'none'
    continue
  endif
  program = executable(
    'test-' + entry[1],
    entry[0] / 'test-' + entry[1] + '.c',
    get_option('b_sanitize') == 'thread' ? 'support/tsan.c' : [],
    dependencies: [support_dep] + entry[2],
  )
  test_programs += {entry[1]: program}
  threaded_programs += entry[1] in threaded ? [program] : []
  on_screen = entry[0] == 'ui'
  test(
    entry[1],
    on_screen ? with_display : program,
    args: on_screen ? [program] : [],
    suite: [entry[0].split('/')[0]] + (entry[1] in threaded ? ['threaded'] : [])
    + (entry[1] in slow ? ['slow'] : []),
    env: test_env,
    depends: test_depends + (on_screen ? [prof_viewer, compiled_schema] : []),
    protocol: 'tap',
    timeout: 180,
    # Their programs' shares of time must not depend on what else is running.
    is_parallel: entry[1] not in ['sampling', 'findings', 'device-findings'],
  )
endforeach
alias_target('threaded-tests', threaded_programs + test_depends)

if not has_everything
  subdir_done()
endif

foreach entry : [
  ['install', 'install'],
  ['install', 'guide'],
  ['install', 'packaging'],
  ['compilers', 'compilers'],
  ['adapters/auto', 'auto'],
  ['adapters/auto', 'auto-names'],
  ['adapters/auto', 'auto-lines'],
  ['adapters/auto', 'auto-jumps'],
  ['adapters/runtimes', 'runtimes'],
  ['bindings', 'python'],
]
  test(
    entry[1],
    find_program(entry[0] / 'test-' + entry[1] + '.sh'),
    args: [
      find_program('meson').full_path(),
      meson.project_build_root(),
      get_option('prefix'),
      get_option('libdir'),
    ],
    suite: entry[1] in ['packaging', 'runtimes', 'python'] ? 'programs' : 'install',
    depends: [libprof, libprof_auto, libprof_opencl, layer, prof_cli, prof_viewer, timer_library]
    + preload_parts + adapter_libraries + (build_python ? [python_module] : []),
    protocol: 'tap',
    timeout: entry[1] in ['runtimes', 'python'] ? 600 : 120,
  )
endforeach

# Other people's programs, which `./dev check` installs.
test(
  'programs',
  find_program('programs/test-programs.sh'),
  args: [prof_cli, libprof_opencl],
  suite: 'programs',
  env: test_env,
  depends: [layer, timer_library],
  protocol: 'tap',
  timeout: 600,
)

test(
  'elsewhere',
  find_program('elsewhere/test-elsewhere.sh'),
  args: [meson.project_build_root() / 'tools', libprof, test_programs['remote']],
  suite: 'programs',
  env: test_env,
  depends: [prof_cli, demo, layer],
  protocol: 'tap',
  timeout: 600,
)

test(
  'crowds',
  test_programs['children'],
  args: ['-m', 'slow'],
  suite: 'programs',
  env: test_env,
  depends: prof_cli,
  protocol: 'tap',
  timeout: 600,
)

# Under a sanitizer the benchmarks take minutes to compile, and their figures mean nothing.
if get_option('b_sanitize') == 'none'
  subdir('bench')
endif
subdir('fuzz')
