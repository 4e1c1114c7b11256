opener_source = files('open-libprof.c')
preload_sources = files('leaving.c', 'next.c', 'recorder.c') + opener_source

# They open libprof at run time, and do not link to it: see open-libprof.c.
preload_options = {
  'c_args': [
    '-DLIBPROF_SONAME="libprof.so.@0@"'.format(meson.project_version().split('.')[0]),
    '-fno-plt',
    # A sanitizer calls these libraries while it starts, before instrumented code can run.
    '-fno-sanitize=address,thread',
  ],
  'include_directories': private_include,
  'dependencies': [threads, libdl],
  'gnu_symbol_visibility': 'hidden',
  'link_args': guest_link_args,
  'link_depends': libprof,
  'install': true,
  'install_dir': layer_folder,
}
