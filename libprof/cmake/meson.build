# Written out rather than generated, so that building libprof needs no CMake.
libdir = get_option('libdir')
includedir_from_libdir = get_option('prefix') / get_option('includedir')
if not import('fs').is_absolute(libdir)
  includedir_from_libdir = '.'
  foreach part : libdir.split('/')
    includedir_from_libdir = includedir_from_libdir / '..'
  endforeach
  includedir_from_libdir = includedir_from_libdir / get_option('includedir')
endif

foreach name : ['libprofConfig.cmake', 'libprofConfigVersion.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: {
      'includedir': includedir_from_libdir,
      'version': meson.project_version(),
      'pointer_size': cc.sizeof('void *'),
    },
    install_dir: libdir / 'cmake' / 'libprof',
  )
endforeach
