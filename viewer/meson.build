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
  'core/base/display-format.c',
  'core/base/job.c',
  'core/base/own-files.c',
  'core/base/search.c',
  'core/base/wakeup.c',
  'core/codec/figures-format.c',
  'core/codec/packing.c',
  'core/diff/diff.c',
  'core/diff/noise.c',
  'core/diff/renamed.c',
  'core/diff/repeats.c',
  'core/discovery/open-segment.c',
  'core/discovery/programs.c',
  'core/discovery/source-lookup.c',
  'core/discovery/truncation-guard.c',
  'core/formats/csv/csv-figures.c',
  'core/formats/csv/csv-import.c',
  'core/formats/csv/csv-row.c',
  'core/formats/csv/csv-runs.c',
  'core/formats/csv/dates.c',
  'core/formats/csv/numbers.c',
  'core/formats/csv/sheet.c',
  'core/formats/export.c',
  'core/formats/folded-stacks.c',
  'core/formats/load.c',
  'core/formats/prof/history-reader.c',
  'core/formats/prof/history-writer.c',
  'core/formats/prof/origins.c',
  'core/formats/prof/run-format.c',
  'core/formats/prof/snapshot-reader.c',
  'core/formats/prof/snapshot-writer.c',
  'core/formats/snapshot-merger.c',
  'core/formats/trace/trace-json.c',
  'core/formats/trace/trace.c',
  'core/history/calls.c',
  'core/history/history-slice.c',
  'core/history/history.c',
  'core/history/kept-calls.c',
  'core/history/lane.c',
  'core/history/row.c',
  'core/launch/child.c',
  'core/launch/command-line.c',
  'core/launch/descendants.c',
  'core/launch/launch.c',
  'core/launch/opencl-setup.c',
  'core/launch/output-log.c',
  'core/launch/output-reader.c',
  'core/launch/recent-commands.c',
  'core/layout/flame-layout.c',
  'core/layout/histogram-layout.c',
  'core/layout/table-clipboard.c',
  'core/layout/table-rows.c',
  'core/layout/time-window.c',
  'core/layout/timeline-layout.c',
  'core/live/drain-thread.c',
  'core/live/event-decoder.c',
  'core/live/folder-scanner.c',
  'core/live/ring-drain.c',
  'core/live/run-set.c',
  'core/range/checkpoint.c',
  'core/range/map-snapshot.c',
  'core/range/subtract.c',
  'core/range/sum-events.c',
  'core/range/timed-snapshot.c',
  'core/range/trend.c',
  'core/remote/connection.c',
  'core/remote/inbox.c',
  'core/remote/link.c',
  'core/remote/receiver.c',
  'core/remote/server.c',
  'core/session/restart-watcher.c',
  'core/session/session.c',
  'core/session/view-worker.c',
  'core/source/attached-source.c',
  'core/source/file-source.c',
  'core/source/launched-source.c',
  'core/source/live-poller.c',
  'core/source/remote-source.c',
  'core/source/source.c',
  'core/view/baseline.c',
  'core/view/callers.c',
  'core/view/columns.c',
  'core/view/display-text.c',
  'core/view/variant-text.c',
  'core/view/view-builder.c',
  'core/view/view-model.c',
  'core/view/view-nodes.c',
  'core/view/view-options.c',
  dependencies: core_base,
)
core_dep = declare_dependency(link_with: core_library, dependencies: core_base)

if build_cli
  prof_cli = executable(
    'prof-cli',
    'cli/diff.c',
    'cli/event-recorder.c',
    'cli/list.c',
    'cli/main.c',
    'cli/outputs.c',
    'cli/report.c',
    'cli/run.c',
    'cli/stream.c',
    'cli/watch.c',
    dependencies: core_dep,
    install: true,
  )
endif

if build_gui
  subdir('ui')
endif
