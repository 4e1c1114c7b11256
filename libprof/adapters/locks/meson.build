libprof_locks = shared_library(
  'prof-locks',
  'mutexes.c',
  'read-write-locks.c',
  'waiters.c',
  preload_sources,
  kwargs: preload_options,
)
