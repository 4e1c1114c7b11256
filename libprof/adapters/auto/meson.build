libprof_auto = shared_library(
  'prof-auto',
  '../../base/debug-file.c',
  '../../base/demangle.c',
  '../../base/elf-file.c',
  '../../base/own-stack.c',
  '../../base/symbol-text.c',
  'abandoned-calls.c',
  'bump-allocator.c',
  'calls.c',
  'first-call.c',
  'frame-shape.c',
  'function-names.c',
  'functions.c',
  'hooks.c',
  'module-files.c',
  'modules.c',
  'name-scanner.c',
  'namesakes.c',
  'patterns.c',
  'return-address.c',
  'symbols.c',
  'unnamed-types.c',
  c_args: '-fno-plt',
  include_directories: private_include,
  dependencies: [libprof_dep, demangler_dep, libdl],
  gnu_symbol_visibility: 'hidden',
  link_args: guest_link_args + [
    '-static-libgcc', # for its unwinder
    '-Wl,--version-script=' + meson.current_source_dir() / 'libprof-auto.map',
  ],
  link_depends: 'libprof-auto.map',
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)
libprof_auto_dep = declare_dependency(link_with: libprof_auto, dependencies: libprof_dep)
meson.override_dependency('libprof-auto', libprof_auto_dep)

pkgconfig.generate(
  libprof_auto,
  name: 'libprof-auto',
  filebase: 'libprof-auto',
  description: 'Times every function that is built with -finstrument-functions',
  requires: libprof,
  # Under -flto the calls appear only after --as-needed has dropped the library.
  libraries: '-Wl,--push-state,--no-as-needed,-lprof-auto,--pop-state',
)
