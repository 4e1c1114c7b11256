executable('hello', 'hello.c', dependencies: libprof_dep)
