python_module = python.extension_module(
  '_libprof',
  'module.c',
  'timed-function.c',
  'zone.c',
  include_directories: private_include,
  dependencies: [libprof_dep, python_headers],
  gnu_symbol_visibility: 'hidden',
  install: true,
  # A wheel has its own copy of libprof, beside the module.
  install_rpath: '$ORIGIN:' + get_option('prefix') / get_option('libdir'),
  subdir: 'libprof',
)
python.install_sources(
  'libprof/__init__.py',
  'libprof/_libprof.pyi',
  'libprof/py.typed',
  pure: false,
  subdir: 'libprof',
)
