opencl_args = [
  '-DCL_TARGET_OPENCL_VERSION=300',
  '-DCL_USE_DEPRECATED_OPENCL_1_0_APIS',
  '-DCL_USE_DEPRECATED_OPENCL_1_1_APIS',
  '-DCL_USE_DEPRECATED_OPENCL_1_2_APIS',
]
opencl_dep = declare_dependency(dependencies: opencl, compile_args: opencl_args)
opencl_headers = opencl_dep.partial_dependency(compile_args: true, includes: true)

# Each of the two libraries below has its own copy.
collector_library = static_library(
  'prof-collector',
  'awaited-callbacks.c',
  'busy-time.c',
  'collector.c',
  'command-pool.c',
  'command-results.c',
  'completion.c',
  'device-clock.c',
  'devices.c',
  'events.c',
  'iteration-sums.c',
  'late-names.c',
  'occupancy.c',
  'pending.c',
  'queue-info.c',
  include_directories: private_include,
  dependencies: opencl_headers,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

# Not linked with a loader: it must use whichever one the program brings.
layer = shared_library(
  'prof-layer',
  '../base/demangle.c',
  '../base/elf-file.c',
  '../base/loader-check.c',
  '../base/own-stack.c',
  '../base/quiet-write.c',
  '../base/symbol-text.c',
  '../segment/loaded-code.c',
  'layer/build-record.c',
  'layer/builds.c',
  'layer/call-sites.c',
  'layer/capture.c',
  'layer/command-buffers.c',
  'layer/defines.c',
  'layer/entry.c',
  'layer/errors.c',
  'layer/extension-commands.c',
  'layer/extension-memory.c',
  'layer/extensions.c',
  'layer/handle-table.c',
  'layer/host-calls.c',
  'layer/kernel-names.c',
  'layer/kernels.c',
  'layer/known-binaries.c',
  'layer/memory.c',
  'layer/other-commands.c',
  'layer/programs.c',
  'layer/progress.c',
  'layer/queues.c',
  'layer/transfers.c',
  'layer/variants.c',
  'layer/waits.c',
  link_with: collector_library,
  include_directories: private_include,
  dependencies: [libprof_dep, opencl_headers, threads, libdl, demangler_dep],
  gnu_symbol_visibility: 'hidden',
  link_args: guest_link_args + [
    '-static-libgcc', # for its unwinder
    '-Wl,--version-script=' + meson.current_source_dir() / 'layer/layer.map',
  ],
  link_depends: 'layer/layer.map',
  install: true,
  install_dir: layer_folder,
  install_rpath: '$ORIGIN/..',
)

libprof_opencl = shared_library(
  'prof-opencl',
  'prof-opencl.c',
  link_with: collector_library,
  include_directories: private_include,
  dependencies: [libprof_dep, opencl_dep, threads],
  gnu_symbol_visibility: 'hidden',
  link_args: guest_link_args + [
    '-Wl,--version-script=' + meson.current_source_dir() / 'libprof-opencl.map',
  ],
  link_depends: 'libprof-opencl.map',
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)
libprof_opencl_dep = declare_dependency(link_with: libprof_opencl, dependencies: libprof_dep)
meson.override_dependency('libprof-opencl', libprof_opencl_dep)
install_headers('../include/prof-opencl.h')

pkgconfig.generate(
  libprof_opencl,
  name: 'libprof-opencl',
  filebase: 'libprof-opencl',
  description: 'Times OpenCL commands with libprof',
  requires: [libprof, opencl],
  variables: {'rpath': '${libdir}', 'layer': '${libdir}/libprof/libprof-layer.so'},
  libraries: get_option('prefix') == '/usr' ? [] : ['-Wl,-rpath,${rpath}'],
  uninstalled_variables: {'rpath': '${prefix}/libprof/opencl', 'layer': '${rpath}/libprof-layer.so'},
)
