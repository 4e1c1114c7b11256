#!/bin/bash
# What depends on the user's compiler: C++ names, coroutines, OpenMP and sanitizers. Prints TAP.
set -uo pipefail
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd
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

# Each function here is called once, so a count of 2 is a shared row.
tells_lookalikes_apart() {
    mkdir -p a b
    echo 'template <class T> void drive(T) { PROF_FUNCTION(); }' >drive.h
    for each in a b; do
        printf '%s\n' '#include "../drive.h"' 'namespace { struct Impl {}; }' \
            'static void init() { PROF_FUNCTION(); }' \
            "void $each() { struct Op {}; init(); drive(Impl()); drive(Op()); }" >$each/util.cc
        (cd $each && "$@" -include prof.h -I"$prefix/include" -c util.cc) || return
    done
    cat >alike.cc <<'CODE'
template <auto V> void value() { PROF_FUNCTION(); }
template <int> void unnamed() { PROF_FUNCTION(); }
template <class real_t> struct Mesh { void go() { PROF_FUNCTION(); } };
template <class real_t> void scale(real_t) { PROF_FUNCTION(); }
void twice() { { PROF_FUNCTION(); }
               { PROF_FUNCTION(); } }
void a(), b();
int main() {
    a(); b(); value<1>(); value<1L>(); unnamed<1>(); unnamed<2>();
    { struct V { void visit() { PROF_FUNCTION(); } }; V().visit(); }
    { struct V { void visit() { PROF_FUNCTION(); } }; V().visit(); }
    Mesh<float>().go(); scale(1.); twice();
}
CODE
    build libprof "$@" -std=c++17 -include prof.h alike.cc a/util.o b/util.o -o alike &&
        paths ./alike | tee listed && [ "$(grep -c '^1 ' listed)" = 14 ] &&
        tail -n 3 listed | expect '1 Mesh<float>::go' '1 scale<double>' '2 twice'
}

# The second load is at another address, and another library has the same source.
follows_libraries() {
    echo 'void work(void) { PROF_FUNCTION(); }' >plugin.c
    cat >host.c <<'CODE'
#include <dlfcn.h>
static void *call(const char *name) {
    void *library = dlopen(name, RTLD_NOW);
    ((void (*)(void))dlsym(library, "work"))();
    return library;
}
int main(void) { dlclose(call("./one.so")); call("./two.so"); call("./one.so"); }
CODE
    build libprof cc -include prof.h -shared -fPIC plugin.c -o one.so && cp one.so two.so &&
        cc host.c -o host -Wl,--no-as-needed -L"$libdir" -lprof -Wl,-rpath,"$libdir" &&
        paths ./host | expect '2 work@plugin.c:1' '1 work@plugin.c:1#2'
}

keeps_long_names_apart() {
    cat >long.cc <<'CODE'
#include <utility>
template <class Numbers, class Last> void f() { PROF_FUNCTION(); }
template <class Numbers> struct Box { void get() { PROF_FUNCTION(); } };
template <class F> void call(F) { PROF_FUNCTION(); }
int main() {
    Box<std::make_index_sequence<900>>().get();
    f<std::make_index_sequence<900>, int>(); f<std::make_index_sequence<900>, long>();
    call([] {}); call([] {});
}
CODE
    build libprof "$@" -std=c++17 -include prof.h long.cc -o long && paths ./long >listed &&
        [ "$(grep -cE '^1 f<std::integer_sequence…[0-9a-f]{8}>$' listed)" = 2 ] &&
        grep -E '^1 Box<std::integer_sequence…[0-9a-f]{8}>::get$' listed &&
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

# diff_of OLD NEW; each is a program's lines, separated by "|". Fails if any count rose.
diff_of() {
    local side
    for side in old new; do
        tr '|' '\n' <<<"$1" >edited.cc && shift
        build libprof c++ -include prof.h edited.cc -o $side && PROF_CSV=$side.csv ./$side || return 2
    done
    "$cli" diff old.csv new.csv --stat count --fail-above 1
}

never_compares_different_functions() {
    local once='[] { PROF_FUNCTION(); }();' often='for (int i = 0; i < 5; i++) [] { PROF_FUNCTION(); }();'
    local main='int main() { { PROF_SCOPE("same"); }'
    local both='template <class F> void call(F) { PROF_FUNCTION(); } auto a = [] {}; auto b = [] {};'
    local puts='void put(int) { PROF_FUNCTION(); }|void put(char) { PROF_FUNCTION(); }'
    diff_of "$main|$often|$once }" "$main||$often|$once|$once }" &&
        diff_of "$both $main call(a); call(b); call(b); }" "$both $main call(b); call(b); call(a); }" &&
        { diff_of "$puts $main put(1); }" "$puts $main put(1); put(1); put('a'); }"; [ $? = 1 ]; }
}

recovers_from_scopes_that_end_elsewhere() {
    build libprof c++ -std=c++20 -pthread "$here/paused-coroutines.cc" -o paused &&
        paths ./paused each | expect '10 later' && paths ./paused all | expect '10 later'
}

compiles_as_cxx98() {
    echo 'int main(int, char **names) { PROF_FUNCTION(); PROF_SCOPE_TEXT(*names); }' >old.cc
    build libprof c++ -std=c++98 "${strict[@]}" -include prof.h old.cc -o old &&
        paths ./old | expect '1 main' '1 main/.\/old'
}

# The sanitizer sees the C library's functions that libprof calls, but not libprof's own atomics.
is_clean_under_tsan() {
    build libprof "$@" -fsanitize=thread -pthread "$here/threads.c" -o threads &&
        PROF_PRINT=1 PROF_INSTRUMENTS=cpu_time setarch -R ./threads
}

# The layer hands each event to another thread, which asks the driver about it.
is_clean_under_tsan_with_opencl() {
    gcc -fsanitize=thread -pthread "$here/opencl-threads.c" -lOpenCL -o opencl-threads &&
        setarch -R timeout -k 5 120 "$cli" run -o out.csv -- ./opencl-threads &&
        grep -a '^increase,.*,time,ns,800,' out.csv
}

for compiler in g++ clang++; do
    check "/compilers/$compiler-names" names_each_function $compiler -O2
    check "/compilers/$compiler-long-names" keeps_long_names_apart $compiler
    check "/compilers/$compiler-lookalikes" tells_lookalikes_apart $compiler -O2
done
check /compilers/static-functions tells_static_functions_apart
check /compilers/libraries follows_libraries
check /compilers/diff-across-edits compares_across_edits
check /compilers/diff-of-lookalikes never_compares_different_functions
check /compilers/paused-coroutines recovers_from_scopes_that_end_elsewhere
check /compilers/c++98 compiles_as_cxx98
check /compilers/thread-sanitizer is_clean_under_tsan gcc
check /compilers/thread-sanitizer-opencl is_clean_under_tsan_with_opencl
finish
