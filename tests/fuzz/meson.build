# libFuzzer targets. Only `./dev fuzz` builds them, with clang.
uses = static_library(
  'uses',
  'uses.c',
  include_directories: '..',
  dependencies: core_dep,
  build_by_default: false,
)
elf_objects = libprof_auto.extract_objects('../../base/elf-file.c', '../../base/symbol-text.c', 'name-scanner.c', 'symbols.c')
fuzzers = []
foreach name, objects : {
  'segment': [],
  'samples': [],
  'elf': [elf_objects],
  'variables': [libprof.extract_all_objects(recursive: false), libprof_auto.extract_objects('patterns.c')],
  'text': [],
  'command': [],
  'csv': [],
  'prof': [],
  'stream': [],
  'trace': [],
  'folded': [],
}
  fuzzers += executable(
    'fuzz-' + name,
    'fuzz-' + name + '.c',
    objects: objects,
    link_with: uses,
    include_directories: '..',
    dependencies: [core_dep, threads],
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endforeach
alias_target('fuzzers', fuzzers)
