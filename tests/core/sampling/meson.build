# Whatever the build's own options, it is like a distribution's library.
work_options = ['b_sanitize=none', 'optimization=2', 'debug=true']
work_args = ['-g', '-fomit-frame-pointer']
work_library = shared_library('work', 'library.c', c_args: work_args, override_options: work_options)
work_plug_ins = []
foreach name : ['early', 'later']
  work_plug_ins += shared_module(
    name,
    'library.c',
    name_prefix: '',
    c_args: work_args + ['-DPLUG_IN_WORK=@0@_work'.format(name)],
    override_options: work_options,
  )
endforeach
sampled_dep = declare_dependency(
  link_with: [static_library('sampled', 'sampled.c', dependencies: support_base), work_library],
  dependencies: libdl,
)
