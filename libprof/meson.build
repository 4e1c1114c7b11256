public_include = include_directories('include')
private_include = include_directories('.', 'include')

# sqrtl() is in the C library's libm.
libm = cc.find_library('m')
threads = dependency('threads')
libdl = dependency('dl')

# libiberty is for symbols that are too long for the other demangler.
libiberty = cc.find_library('iberty', static: true, required: false)
demangler_dep = declare_dependency(
  compile_args: (demangler.found() ? [] : ['-DPROF_LACKS_DEMANGLER']) + (libiberty.found() ? ['-DPROF_HAS_LIBIBERTY'] : []),
  dependencies: [demangler, libiberty],
)

# The reading side, shared by libprof and the programs.
snapshot_library = static_library(
  'prof-snapshot',
  'base/debug-file.c',
  'base/loader-check.c',
  'base/quiet-write.c',
  'segment/folder.c',
  'segment/liveness.c',
  'segment/rank.c',
  'snapshot/analysis/builds.c',
  'snapshot/analysis/culprits.c',
  'snapshot/analysis/hot-functions.c',
  'snapshot/analysis/merge.c',
  'snapshot/analysis/metrics.c',
  'snapshot/analysis/overhead-estimate.c',
  'snapshot/analysis/overhead-share.c',
  'snapshot/analysis/query.c',
  'snapshot/analysis/ranks.c',
  'snapshot/analysis/recursion.c',
  'snapshot/analysis/settings.c',
  'snapshot/analysis/statistic.c',
  'snapshot/analysis/tally-sums.c',
  'snapshot/analysis/variant-labels.c',
  'snapshot/model/bucket-list.c',
  'snapshot/model/bucket-sum.c',
  'snapshot/model/figures.c',
  'snapshot/model/metric-kind.c',
  'snapshot/model/node-data.c',
  'snapshot/model/parsed-path.c',
  'snapshot/model/path-table.c',
  'snapshot/model/run.c',
  'snapshot/model/self-time.c',
  'snapshot/model/snapshot.c',
  'snapshot/model/sparse-array.c',
  'snapshot/model/tally.c',
  'snapshot/model/thread-states.c',
  'snapshot/model/tree.c',
  'snapshot/model/values.c',
  'snapshot/output/csv-writer.c',
  'snapshot/output/file-limits.c',
  'snapshot/output/name-guard.c',
  'snapshot/output/output-file.c',
  'snapshot/output/temporary-file.c',
  'snapshot/output/wording.c',
  'snapshot/read/correct-selves.c',
  'snapshot/read/read-fibers.c',
  'snapshot/read/read-location.c',
  'snapshot/read/read-name.c',
  'snapshot/read/read-run.c',
  'snapshot/read/read-samples.c',
  'snapshot/read/read-segment.c',
  'snapshot/read/read-series.c',
  'snapshot/read/read-site.c',
  'snapshot/read/read-track.c',
  'snapshot/read/read-waits.c',
  'snapshot/read/sample-skew.c',
  'snapshot/read/ring-reader.c',
  'snapshot/read/samples-view.c',
  'snapshot/read/segment-view.c',
  'snapshot/read/track-labels.c',
  'snapshot/read/track-list.c',
  'snapshot/read/track-reader.c',
  'snapshot/report/build-options.c',
  'snapshot/report/build-table.c',
  'snapshot/report/call-sites.c',
  'snapshot/report/columns.c',
  'snapshot/report/culprit-tables.c',
  'snapshot/report/devices.c',
  'snapshot/report/exclusions.c',
  'snapshot/report/fastest.c',
  'snapshot/report/label.c',
  'snapshot/report/page.c',
  'snapshot/report/report.c',
  'snapshot/report/rows.c',
  'snapshot/report/runs.c',
  'snapshot/report/samples-summary.c',
  'snapshot/report/summary.c',
  'snapshot/report/tables.c',
  'snapshot/text/name-forms.c',
  'snapshot/text/safe-text.c',
  'snapshot/text/units.c',
  'snapshot/text/variant-fields.c',
  include_directories: private_include,
  dependencies: [libm, threads],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
snapshot_dep = declare_dependency(
  link_with: snapshot_library,
  include_directories: private_include,
  dependencies: [libm, threads],
)

# Never unloaded, so that a program and its plug-ins share one recorder to the end. Its calls to
# itself stay inside it, even in a host with functions of the same names.
guest_link_args = ['-Wl,-z,nodelete', '-Wl,-z,now', '-Wl,-Bsymbolic-functions']

libprof = shared_library(
  'prof',
  'base/own-stack.c',
  # From the top layer down: a folder includes only itself and those after it. Constructors run
  # in this order too.
  'record/api/annotations.c',
  'record/api/control.c',
  'record/api/counters.c',
  'record/api/fork-and-exit.c',
  'record/api/readout.c',
  'record/api/spans.c',
  'record/api/tasks.c',
  'record/plugin/adapter-table.c',
  'record/plugin/allocations.c',
  'record/plugin/device-api.c',
  'record/plugin/device-commands.c',
  'record/plugin/device-track.c',
  'record/plugin/function-api.c',
  'record/plugin/host-activity.c',
  'record/plugin/lock-waits.c',
  'record/plugin/own-metrics.c',
  'record/plugin/plugin-api.c',
  'record/plugin/preload-table.c',
  'record/plugin/tallies.c',
  'record/plugin/thread-place.c',
  'record/plugin/throttle.c',
  'record/zones/anchors.c',
  'record/zones/fibers.c',
  'record/zones/forked-zones.c',
  'record/zones/function-frames.c',
  'record/zones/gate.c',
  'record/zones/hot-zones.c',
  'record/zones/open-zones.c',
  'record/zones/other-threads.c',
  'record/zones/slow-zones.c',
  'record/zones/thread-track.c',
  'record/run/descriptions.c',
  'record/run/overhead.c',
  'record/run/run.c',
  'record/instruments/built-in-instruments.c',
  'record/instruments/cpu-clock.c',
  'record/instruments/instrument-list.c',
  'record/instruments/perf-events.c',
  'record/instruments/readings.c',
  'record/thread/active-time.c',
  'record/thread/hot-path.c',
  'record/thread/notes.c',
  'record/thread/own-work.c',
  'record/thread/skipped-zones.c',
  'record/thread/thread.c',
  'record/tracks/catch-up.c',
  'record/tracks/histogram.c',
  'record/tracks/iterations.c',
  'record/tracks/long-calls.c',
  'record/tracks/ring.c',
  'record/tracks/series.c',
  'record/tracks/track.c',
  'record/store/arena.c',
  'record/store/clock.c',
  'record/store/dead-segments.c',
  'record/store/fiber-table.c',
  'record/store/function-names.c',
  'record/store/function-identity.c',
  'record/store/handover.c',
  'record/store/lock.c',
  'record/store/losses.c',
  'record/store/names.c',
  'record/store/paths.c',
  'record/store/segment-file.c',
  'record/store/settings.c',
  'record/store/signature.c',
  'record/store/warn.c',
  # Intel cores from Skylake to Cascade Lake slow down on a jump that crosses a 32-byte boundary.
  c_args: cc.first_supported_argument(
    '-Wa,-mbranches-within-32B-boundaries',
    '-mbranches-within-32B-boundaries',
  ) + ['-fno-plt', '-falign-functions=64'],
  dependencies: [snapshot_dep, threads],
  gnu_symbol_visibility: 'hidden',
  link_args: guest_link_args + ['-Wl,--version-script=' + meson.current_source_dir() / 'libprof.map'],
  link_depends: 'libprof.map',
  version: meson.project_version(),
  install: true,
)
libprof_dep = declare_dependency(link_with: libprof, include_directories: public_include)
meson.override_dependency('libprof', libprof_dep)
install_headers('include/prof.h', 'bindings/fortran/libprof.f90')

# Outside the system's prefixes, programs need to be told where the library is.
pkgconfig = import('pkgconfig')
pkgconfig.generate(
  libprof,
  name: 'libprof',
  filebase: 'libprof',
  description: 'Live profiler for C, C++ and OpenCL programs',
  libraries: get_option('prefix') == '/usr' ? [] : ['-Wl,-rpath,${rpath}'],
  variables: {'rpath': '${libdir}', 'fortran_module': '${includedir}/libprof.f90'},
  uninstalled_variables: {
    'rpath': '${prefix}/libprof',
    'fortran_module': '${srcdir}/libprof/bindings/fortran/libprof.f90',
  },
)

# For the libraries that a launcher loads into a program.
layer_folder = get_option('libdir') / 'libprof'

if build_auto
  subdir('adapters/auto')
endif
if opencl.found()
  subdir('opencl')
endif
# Only the programs load these.
if features['cli'].allowed() or features['gui'].allowed()
  subdir('adapters/preload')
  subdir('adapters/allocations')
  subdir('adapters/locks')
  subdir('adapters/timer')
  subdir('adapters/common')
endif
if build_python
  subdir('bindings/python')
endif
subdir('cmake')
if not meson.is_subproject()
  install_man('libprof.3')
  subdir('examples')
endif
