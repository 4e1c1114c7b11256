opencl_dep = declare_dependency(
  dependencies: opencl,
  compile_args: ['-DCL_TARGET_OPENCL_VERSION=300', '-DCL_USE_DEPRECATED_OPENCL_1_2_APIS'],
)

libprof_opencl = shared_library(
  'prof-opencl',
  'collector.c',
  'command-types.c',
  'command.c',
  'event.c',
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
)
