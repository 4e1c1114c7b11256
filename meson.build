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
foreach name : ['gui', 'cli', 'opencl', 'auto']
  features += {name: get_option(name).disable_auto_if(meson.is_subproject())}
endforeach

opencl = dependency('OpenCL', required: features['opencl'])

# GCC's C++ runtime has the demangler.
demangler = cc.find_library('supc++', static: true, required: false)
build_auto = features['auto'].require(
  demangler.found() and cc.has_function('_dl_find_object', dependencies: dependency('dl')),
  error_message: 'libprof-auto needs glibc 2.35 and a static libsupc++',
).allowed()

subdir('libprof')

gtk = dependency('gtk4', version: '>= 4.8', required: features['gui'])
adwaita = dependency('libadwaita-1', version: '>= 1.2', required: features['gui'])
# Required if either program is, and not looked for if neither is allowed.
programs = features['gui'].enabled() or features['cli'].disabled() ? features['gui'] : features['cli']
libcsv = cc.find_library('csv', has_headers: 'csv.h', required: programs)
libdw = dependency('libdw', required: programs)
json = dependency('json-glib-1.0', required: programs)
gio = dependency('gio-2.0', version: '>= 2.74', required: programs)
has_core = gio.found() and libcsv.found() and json.found() and libdw.found()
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
    'prof-cli': build_cli,
    'prof-viewer': build_gui,
  },
  bool_yn: true,
)
