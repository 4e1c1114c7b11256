adapter_sources = files('adapter.c') + opener_source
tool_sources = files('host-check.c', 'open-spans.c', 'pushed-zones.c') + adapter_sources

adapter_libraries = []
foreach name, sources : {
  'nvtx': files('../nvtx/nvtx.c', '../nvtx/texts.c') + tool_sources,
  'kokkos': files('../kokkos/kokkos.c', '../kokkos/memory.c') + tool_sources,
  'mpi': files('../mpi/calls.c', '../mpi/message-size.c', 'runtime-function.c') + adapter_sources,
  'openmp': files(
    '../../base/elf-file.c',
    '../../segment/loaded-code.c',
    '../openmp/bound-runtime.c',
    '../openmp/constructs.c',
    '../openmp/regions.c',
    '../openmp/tasks.c',
    'runtime-function.c',
  ) + adapter_sources,
}
  if features[name].allowed()
    # An error handler may throw through MPI's calls.
    flags = preload_options['c_args'] + (name == 'mpi' ? ['-fexceptions'] : [])
    options = preload_options + {'c_args': flags}
    adapter_libraries += shared_library('prof-' + name, sources, kwargs: options)
  endif
endforeach
