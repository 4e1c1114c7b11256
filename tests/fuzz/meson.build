# libFuzzer targets. Only `./dev fuzz` builds them, with clang.
fuzzers = []
foreach name, objects : {
  'segment': [],
  'elf': [libprof_auto.extract_objects('symbols.c')],
  'variables': [libprof.extract_all_objects(recursive: false), libprof_auto.extract_objects('patterns.c')],
  'text': [],
  'command': [],
  'csv': [],
  'prof': [],
  'stream': [],
}
  fuzzers += executable(
    'fuzz-' + name,
    'fuzz-' + name + '.c',
    'uses.c',
    objects: objects,
    include_directories: '..',
    dependencies: [core_dep, threads],
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endforeach
alias_target('fuzzers', fuzzers)
