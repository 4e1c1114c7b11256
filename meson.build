project(
  'libprof',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'buildtype=debugoptimized', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
  ),
  language: 'c',
)

# Another project gets the library alone, unless it asks for more.
features = {}
foreach name : ['gui', 'cli', 'opencl', 'auto', 'nvtx', 'kokkos', 'mpi', 'openmp', 'python']
  features += {name: get_option(name).disable_auto_if(meson.is_subproject())}
endforeach

opencl = dependency('OpenCL', required: features['opencl'])

# GCC's C++ runtime has the demangler.
demangler = cc.find_library('supc++', static: true, required: false)
can_find_objects = cc.has_function('_dl_find_object', dependencies: dependency('dl'))
build_auto = features['auto'].require(
  demangler.found() and can_find_objects,
  error_message: 'libprof-auto needs glibc 2.35 and a static libsupc++',
).allowed()

features += {
  'openmp': features['openmp'].require(can_find_objects, error_message: 'it needs glibc 2.35'),
}

python = import('python').find_installation(pure: false, required: features['python'])
build_python = python.found()
if build_python
  python_headers = python.dependency(include_type: 'system', required: features['python'])
  build_python = features['python'].require(
    python_headers.found() and python.language_version().version_compare('>= 3.10'),
    error_message: 'it needs the headers of Python 3.10 or later',
  ).allowed()
endif

subdir('libprof')

gtk = dependency('gtk4', version: '>= 4.8', required: features['gui'])
adwaita = dependency('libadwaita-1', version: '>= 1.2', required: features['gui'])
# Required if either program is, and not looked for if neither is allowed.
programs = features['gui'].enabled() or features['cli'].disabled() ? features['gui'] : features['cli']
libcsv = cc.find_library('csv', has_headers: 'csv.h', required: programs)
libdw = dependency('libdw', required: programs)
yajl = dependency('yajl', version: '>= 2', required: programs)
zlib = dependency('zlib', required: programs)
gio = dependency('gio-2.0', version: '>= 2.74', required: programs)
has_core = gio.found() and libcsv.found() and yajl.found() and zlib.found() and libdw.found()
build_gui = has_core and gtk.found() and adwaita.found()
build_cli = has_core and features['cli'].allowed()

completion_folder = get_option('datadir') / 'bash-completion' / 'completions'
schema_folder = get_option('datadir') / 'glib-2.0' / 'schemas'
if build_cli or build_gui
  subdir('viewer')
  subdir('data')
endif
if build_gui
  subdir('po')
endif
if build_cli and get_option('tests')
  subdir('tests')
endif

summary(
  {
    'libprof-auto': build_auto,
    'libprof-opencl': opencl.found(),
    'Python module': build_python,
    'prof-cli': build_cli,
    'prof-viewer': build_gui,
  },
  bool_yn: true,
)
