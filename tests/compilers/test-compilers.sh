#!/bin/bash
# What depends on the user's compiler: C++ names, coroutines, OpenMP and sanitizers. Prints TAP.
set -uo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/support/installed.sh
. "$here/../support/installed.sh"
cli=$prefix/bin/prof-cli

names_each_function() {
    build libprof "$@" -std=c++17 "${strict[@]}" "$here/names.cc" -o names &&
        paths ./names | diff - "$here/names.txt" &&
        grep -a '^Parser::run,.*names.cc:9,any,' out.csv && grep -a "^Solver::run,.*,the solver's," out.csv
}

# A header's function is one function, however its path is spelled.
tells_static_functions_apart() {
    mkdir -p a b
    echo 'static inline void shared(void) { PROF_FUNCTION(); }' >shared.h
    local init='static void init(void) { PROF_FUNCTION(); }'
    printf '%s\n' '#include "../shared.h"' "$init" 'void a(void) { init(); shared(); }' >a/one.c
    printf '%s\n' '#include "../shared.h"' "$init" 'void a(void);' \
        'int main(void) { a(); init(); init(); shared(); }' >b/two.c
    build libprof cc -include prof.h a/one.c b/two.c -o statics &&
        paths ./statics | expect '1 init@one.c:2' '2 shared' '2 init@two.c:2'
}

keeps_long_names_apart() {
    cat >long.cc <<'CODE'
#include <utility>
template <class Numbers, class Last> void f() { PROF_FUNCTION(); }
template <class F> void call(F) { PROF_FUNCTION(); }
int main() {
    f<std::make_index_sequence<900>, int>(); f<std::make_index_sequence<900>, long>();
    call([] {}); call([] {});
}
CODE
    build libprof "$@" -std=c++17 -include prof.h long.cc -o long && paths ./long >listed &&
        [ "$(grep -cE '^1 f<std::integer_sequence<.*…[0-9a-f]{8}$' listed)" = 2 ] &&
        [ "$(grep -cE '^1 call<.*lambda.*>#[12]$' listed)" = 2 ]
}

# The second lambda moves to the line that the first had, and `put` gains an overload.
compares_across_edits() {
    local first='[] { PROF_FUNCTION(); }();' second='for (int i = 0; i < 5; i++) [] { PROF_FUNCTION(); }();'
    local put='struct S { static void put(int) { PROF_FUNCTION(); } };'
    printf '%s\n' "$put int main() { S::put(1);" "$first" "$second }" >old.cc
    printf '%s\n' "$put int main() { S::put(1); S::put(1);" '' "$first" "$second }" >new.cc
    local side
    for side in old new; do
        build libprof c++ -include prof.h $side.cc -o $side && PROF_CSV=$side.csv ./$side || return
    done
    "$cli" diff old.csv new.csv --stat count --fail-above 1 --only 'operator()' &&
        { "$cli" diff old.csv new.csv --stat count --fail-above 1 --only put; [ $? = 1 ]; } &&
        sed 's/S::put/put/g' old.csv >bare.csv &&
        { "$cli" diff bare.csv new.csv --stat count || true; } | grep -F 'S::put (was put)'
}

# The sanitizer sees the C library's functions that libprof calls, but not libprof's own atomics.
is_clean_under_tsan() {
    build libprof "$@" -fsanitize=thread -pthread "$here/threads.c" -o threads &&
        PROF_PRINT=1 PROF_INSTRUMENTS=cpu_time setarch -R ./threads
}

for compiler in g++ clang++; do
    check "/compilers/$compiler-names" names_each_function $compiler -O2
    check "/compilers/$compiler-long-names" keeps_long_names_apart $compiler
done
check /compilers/static-functions tells_static_functions_apart
check /compilers/diff-across-edits compares_across_edits
check /compilers/thread-sanitizer is_clean_under_tsan gcc
finish
