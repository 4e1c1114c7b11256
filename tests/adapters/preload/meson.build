preload_parts = [
  libprof_allocations,
  libprof_locks,
  executable(
    'plain-host',
    'plain-host.c',
    include_directories: private_include,
    dependencies: threads,
  ),
  shared_module('calloc-by-malloc', 'calloc-by-malloc.c', c_args: '-fno-builtin'),
  shared_module('older-libprof', 'older-libprof.c', link_args: '-Wl,-soname,libprof.so.0'),
]
# A sanitizer's allocator cannot be replaced.
if get_option('b_sanitize') == 'none'
  preload_parts += executable(
    'host-with-allocator',
    'plain-host.c',
    'own-allocator.c',
    include_directories: private_include,
    dependencies: threads,
  )
endif
