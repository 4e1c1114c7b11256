foreach name : ['fibers', 'hello', 'instruments', 'outline', 'requests', 'tracepoints']
  executable(name, name + '.c', dependencies: [libprof_dep, threads])
endforeach

if opencl.found()
  demo = executable(
    'prof-demo',
    'demo/main.c',
    'demo/particles.c',
    'demo/plate.c',
    dependencies: [libprof_opencl_dep, opencl_dep, threads, libm],
  )
endif
