# The way from the programs' folder to the layer's.
layer_from_bindir = get_option('libdir') / 'libprof'
if import('fs').is_absolute(get_option('bindir'))
  layer_from_bindir = get_option('prefix') / layer_from_bindir
else
  foreach part : get_option('bindir').split('/')
    layer_from_bindir = '..' / layer_from_bindir
  endforeach
endif

viewer_args = [
  '-DLAYER_FROM_BINDIR="@0@"'.format(layer_from_bindir),
  '-DGETTEXT_PACKAGE="@0@"'.format(meson.project_name()),
  '-DLOCALEDIR="@0@"'.format(get_option('prefix') / get_option('localedir')),
  '-DPROF_VERSION="@0@"'.format(meson.project_version()),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
]
core_base = declare_dependency(
  compile_args: viewer_args,
  include_directories: '.',
  dependencies: [snapshot_dep, gio, libdl],
)

core_library = static_library(
  'prof-core',
  'core/child.c',
  'core/columns.c',
  'core/command.c',
  'core/descendants.c',
  'core/export.c',
  'core/flame-layout.c',
  'core/follower.c',
  'core/histogram-layout.c',
  'core/items.c',
  'core/latest-calls.c',
  'core/launch.c',
  'core/opencl-setup.c',
  'core/output-log.c',
  'core/output-reader.c',
  'core/programs.c',
  'core/reading.c',
  'core/session.c',
  'core/source.c',
  'core/table-rows.c',
  'core/truncation-guard.c',
  'core/variant-text.c',
  dependencies: core_base,
)
core_dep = declare_dependency(link_with: core_library, dependencies: core_base)

if build_cli
  prof_cli = executable(
    'prof-cli',
    'cli/list.c',
    'cli/main.c',
    'cli/outputs.c',
    'cli/report.c',
    'cli/run.c',
    dependencies: core_dep,
    install: true,
  )
endif

if build_gui
  subdir('ui')
endif
