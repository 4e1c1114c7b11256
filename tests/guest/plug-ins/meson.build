plug_in_parts = [executable('host', 'host.c', dependencies: [libdl, threads])]

foreach entry : [['one', []], ['two', []], ['off', ['-DPROF_DISABLE']]]
  plug_in_parts += shared_module(
    entry[0],
    'plug-in.c',
    name_prefix: '',
    c_args: ['-DNAME="@0@"'.format(entry[0])] + entry[1],
    include_directories: public_include,
    dependencies: entry[1] == [] ? libprof_dep : [],
  )
endforeach
