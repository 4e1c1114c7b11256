libprof_locks = shared_library(
  'prof-locks',
  'mutexes.c',
  'read-write-locks.c',
  'waiters.c',
  preload_sources,
  # ThreadSanitizer can ignore calls by the library that they come from. After a tail call it would
  # ignore an unlock, but not its lock.
  kwargs: preload_options + {'c_args': preload_options['c_args'] + '-fno-optimize-sibling-calls'},
)
