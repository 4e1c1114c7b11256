executable(
  'bench-zones',
  'bench-zones.c',
  'workloads.c',
  link_with: static_library('instrumented', 'instrumented.c', c_args: '-finstrument-functions'),
  dependencies: [support_base, libprof_auto_dep],
)
executable('bench-latency', 'bench-latency.c', dependencies: [support_base, device_dep, libprof_opencl_dep, ui_dep])
executable('bench-viewer', 'bench-viewer.c', dependencies: [support_dep, scene_dep])
executable('bench-layer', 'bench-layer.c', dependencies: [support_base, device_dep])
executable('bench-files', 'bench-files.c', dependencies: support_base)
executable('bench-gate', 'bench-gate.c', dependencies: support_base)
executable('bench-limits', 'bench-limits.c', dependencies: support_base)
