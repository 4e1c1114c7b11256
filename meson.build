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

opencl = dependency('OpenCL', required: get_option('opencl'))

# GCC's C++ runtime has the demangler.
demangler = cc.find_library('supc++', static: true, required: get_option('auto'))
build_auto = get_option('auto').require(
  demangler.found() and cc.has_function('_dl_find_object', dependencies: dependency('dl')),
  error_message: 'libprof-auto needs glibc 2.35',
).allowed()

subdir('libprof')

gtk = dependency('gtk4', version: '>= 4.8', required: get_option('gui'))
adwaita = dependency('libadwaita-1', version: '>= 1.2', required: get_option('gui'))
libcsv = cc.find_library(
  'csv',
  has_headers: 'csv.h',
  required: get_option('cli').enabled() or get_option('gui').enabled(),
)
json = dependency(
  'json-glib-1.0',
  required: get_option('cli').enabled() or get_option('gui').enabled(),
)
build_gui = gtk.found() and adwaita.found() and libcsv.found() and json.found()

gio = dependency('gio-2.0', version: '>= 2.74', required: get_option('cli').enabled() or build_gui)
build_cli = gio.found() and libcsv.found() and json.found() and get_option('cli').allowed()

schema_folder = get_option('datadir') / 'glib-2.0' / 'schemas'
if build_cli or build_gui
  subdir('viewer')
endif
if build_gui
  subdir('data')
  subdir('po')
endif
if build_cli and get_option('tests')
  subdir('tests')
endif

summary(
  {
    'libprof-auto': build_auto,
    'libprof-opencl': opencl.found(),
    'prof-cli': build_cli,
    'prof-viewer': build_gui,
  },
  bool_yn: true,
)
