libprof_allocations = shared_library(
  'prof-allocations',
  'allocators.c',
  preload_sources,
  kwargs: preload_options,
)
