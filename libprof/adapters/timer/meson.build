# It is loaded into programs of every kind, which a sanitizer's runtime could not join.
timer_library = shared_library(
  'prof-timer',
  'sample-signal.c',
  'slots.c',
  'timers.c',
  include_directories: private_include,
  dependencies: [threads, libdl, cc.find_library('rt')],
  gnu_symbol_visibility: 'hidden',
  link_args: guest_link_args,
  override_options: ['b_sanitize=none'],
  install: true,
  install_dir: layer_folder,
)
