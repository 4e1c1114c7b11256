executable('bench-zones', 'bench-zones.c', 'workloads.c', dependencies: support_base)
executable('bench-latency', 'bench-latency.c', dependencies: [support_base, device_dep, libprof_opencl_dep, ui_dep])
executable('bench-layer', 'bench-layer.c', dependencies: [support_base, device_dep])
