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
  '-DLOCALE_FROM_BINDIR="@0@"'.format(prefix_from_bindir / get_option('localedir')),
  '-DPROF_VERSION="@0@"'.format(meson.project_version()),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
]
core_base = declare_dependency(
  compile_args: viewer_args,
  include_directories: '.',
  dependencies: [snapshot_dep, gio, json, libcsv, libdl],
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
  'core/diff/diff.c',
  'core/diff/noise.c',
  'core/diff/repeats.c',
  'core/export/export.c',
  'core/export/folded.c',
  'core/export/trace-json.c',
  'core/export/trace.c',
  'core/flame-layout.c',
  'core/follower.c',
  'core/gathering.c',
  'core/histogram-layout.c',
  'core/history/calls.c',
  'core/history/drain.c',
  'core/history/drainer.c',
  'core/history/filer.c',
  'core/history/excerpt.c',
  'core/history/history.c',
  'core/history/lane.c',
  'core/history/row.c',
  'core/import/csv-figures.c',
  'core/import/csv-import.c',
  'core/import/csv-row.c',
  'core/import/csv-runs.c',
  'core/import/dates.c',
  'core/import/numbers.c',
  'core/import/sheet.c',
  'core/items.c',
  'core/job.c',
  'core/launch.c',
  'core/lens.c',
  'core/load.c',
  'core/opencl-setup.c',
  'core/opening.c',
  'core/output-log.c',
  'core/output-reader.c',
  'core/own-files.c',
  'core/printable.c',
  'core/programs.c',
  'core/range/checkpoint.c',
  'core/range/derive.c',
  'core/range/subtract.c',
  'core/range/tally.c',
  'core/range/trend.c',
  'core/reading.c',
  'core/recent-commands.c',
  'core/remote/connection.c',
  'core/remote/inbox.c',
  'core/remote/link.c',
  'core/remote/receiver.c',
  'core/remote/server.c',
  'core/restart.c',
  'core/search.c',
  'core/session.c',
  'core/source.c',
  'core/table-rows.c',
  'core/table-text.c',
  'core/take.c',
  'core/time-window.c',
  'core/timeline-layout.c',
  'core/truncation-guard.c',
  'core/variant-text.c',
  'core/wakeup.c',
  'core/wire/figures-format.c',
  'core/wire/history-reader.c',
  'core/wire/history-writer.c',
  'core/wire/origins.c',
  'core/wire/packing.c',
  'core/wire/run-format.c',
  'core/wire/snapshot-reader.c',
  'core/wire/snapshot-writer.c',
  dependencies: core_base,
)
core_dep = declare_dependency(link_with: core_library, dependencies: core_base)

if build_cli
  prof_cli = executable(
    'prof-cli',
    'cli/diff.c',
    'cli/list.c',
    'cli/main.c',
    'cli/outputs.c',
    'cli/report.c',
    'cli/run.c',
    'cli/stream.c',
    'cli/taps.c',
    'cli/watch.c',
    dependencies: core_dep,
    install: true,
  )
endif

if build_gui
  subdir('ui')
endif
