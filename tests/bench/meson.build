shapes = static_library(
  'shapes',
  'shapes-bare.c',
  'shapes-libprof.c',
  'styles.c',
  include_directories: private_include,
)
shapes_dep = declare_dependency(
  link_with: shapes,
  include_directories: private_include,
  dependencies: libprof_dep,
)
styles_dep = declare_dependency(
  link_with: static_library('instrumented', 'instrumented.c', c_args: '-finstrument-functions'),
  dependencies: [shapes_dep, libprof_auto_dep],
)

foreach name, needs : {
  'company': [shapes_dep, gio],
  'files': [support_base],
  'footprint': [shapes_dep, threads],
  'gate': [support_base],
  'imports': [support_base],
  'latency': [support_base, device_dep, libprof_opencl_dep, ui_dep],
  'layer': [support_base, device_dep],
  'limits': [shapes_dep, threads],
  'preloads': [libprof_dep, threads, libdl, declare_dependency(include_directories: private_include)],
  'reading': [support_base, shapes_dep],
  'samples': [support_base],
  'viewer': [support_dep, scene_dep],
  'zones': [styles_dep],
}
  executable('bench-' + name, 'bench-' + name + '.c', dependencies: needs)
endforeach

test(
  'instructions',
  find_program('test-instructions.sh'),
  args: executable('counted-zones', 'counted-zones.c', dependencies: styles_dep),
  suite: 'programs',
  protocol: 'tap',
  timeout: 300,
)
