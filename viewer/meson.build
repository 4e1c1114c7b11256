# The way from the programs' folder to the prefix.
prefix_from_bindir = '.'
if import('fs').is_absolute(get_option('bindir'))
  prefix_from_bindir = get_option('prefix')
else
  foreach part : get_option('bindir').split('/')
    prefix_from_bindir = prefix_from_bindir / '..'
  endforeach
endif

viewer_args = [
  '-DLAYER_FROM_BINDIR="@0@"'.format(prefix_from_bindir / get_option('libdir') / 'libprof'),
  '-DSCHEMAS_FROM_BINDIR="@0@"'.format(prefix_from_bindir / schema_folder),
  '-DGETTEXT_PACKAGE="@0@"'.format(meson.project_name()),
  '-DLOCALEDIR="@0@"'.format(get_option('prefix') / get_option('localedir')),
  '-DPROF_VERSION="@0@"'.format(meson.project_version()),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
]
core_base = declare_dependency(
  compile_args: viewer_args,
  include_directories: '.',
  dependencies: [snapshot_dep, gio, libcsv, libdl],
)

core_library = static_library(
  'prof-core',
  'core/arranger.c',
  'core/callers.c',
  'core/child.c',
  'core/columns.c',
  'core/command.c',
  'core/compare.c',
  'core/descendants.c',
  'core/export.c',
  'core/flame-layout.c',
  'core/follower.c',
  'core/histogram-layout.c',
  'core/history/calls.c',
  'core/history/drain.c',
  'core/history/drainer.c',
  'core/history/history.c',
  'core/history/lane.c',
  'core/history/row.c',
  'core/import/csv-import.c',
  'core/import/numbers.c',
  'core/import/table-reader.c',
  'core/items.c',
  'core/job.c',
  'core/launch.c',
  'core/lens.c',
  'core/opencl-setup.c',
  'core/output-log.c',
  'core/output-reader.c',
  'core/own-files.c',
  'core/programs.c',
  'core/range/checkpoint.c',
  'core/range/derive.c',
  'core/range/subtract.c',
  'core/range/tally.c',
  'core/range/trend.c',
  'core/reading.c',
  'core/restart.c',
  'core/search.c',
  'core/session.c',
  'core/source.c',
  'core/table-rows.c',
  'core/take.c',
  'core/time-window.c',
  'core/timeline-layout.c',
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
