#!/bin/bash
# The names that libprof-auto gives: from debug files, in Fortran, when very long, for lambdas, and
# for functions of one name. Prints TAP.
set -uo pipefail
# shellcheck source=tests/adapters/auto/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

# stripped_program FUNCTION OPTION…
stripped_program() {
    echo "static void $1(void) {} int main(void) { $1(); }" >app.c
    instrument cc app.c -o app "${@:2}" && split_debug app
}

has_names() {
    paths "$@" | expect '1 main' '1 main/first'
}

has_no_names() {
    [ "$(paths "$@" | grep -cE '^1 (app\+0x[0-9a-f]+/?)+$')" = 2 ]
}

follows_debug_links() {
    rm -rf .debug store links
    stripped_program first "$@" && has_names ./app &&
        mkdir links && ln -s ../app links/other && has_names links/other &&
        mkdir .debug && mv app.debug .debug && has_names ./app &&
        mkdir -p "store$(pwd -P)" && mv .debug/app.debug "store$(pwd -P)" && has_no_names ./app &&
        has_names PROF_DEBUG_PATH=/missing::store ./app
}

# The two builds differ only in a name, so the program's addresses fit both.
refuses_another_build() {
    stripped_program other "$@" && mv app.debug old.debug && stripped_program first "$@" &&
        mv old.debug app.debug && has_no_names ./app &&
        echo nonsense >app.debug && has_no_names ./app &&
        rm app.debug && mkfifo app.debug && has_no_names ./app && rm app.debug
}

finds_a_library_by_build_id() {
    echo 'static void hidden(void) {} void enter(void) { hidden(); }' >library.c
    echo 'void enter(void); int main(void) { enter(); }' >user.c
    instrument cc -shared -fPIC library.c -Wl,--build-id -o library.so &&
        cc user.c ./library.so -o user && objcopy --only-keep-debug library.so symbols &&
        strip library.so && install -D symbols "ids/$(build_id_path library.so)" &&
        paths ./user | grep '^1 enter/library.so+0x' &&
        paths PROF_DEBUG_PATH=ids ./user | expect '1 enter' '1 enter/hidden'
}

demangles_fortran() {
    instrument gfortran "$here/program.f90" -o fortran &&
        paths ./fortran | expect '1 main' '1 main/MAIN__' '1 main/MAIN__/heat_flow::step' \
            '1 main/MAIN__/heat_flow::step/inner' '1 main/MAIN__/heat_flow::relax' \
            '1 main/MAIN__/heat_flow::relax/heat_flow::parts::sweep' '1 main/MAIN__/outside_' &&
        paths PROF_INCLUDE='heat_flow::step,__heat_flow_MOD_relax' ./fortran |
        expect '1 heat_flow::step' '1 heat_flow::relax'
}

# Those that start with _Q are flang's.
keeps_c_names() {
    local names=(solve_ mesh_mp_free_ a_MOD_b __Mesh_MOD_b __a_MOD_ ___MOD_b _QMa _QPa_B _Zebra
        _QMmeshSpartsFouterPinner _QPsolve)
    { printf 'void %s(void) {}\n' "${names[@]}" && echo "int main(void) { ${names[*]/%/();} }"; } >c.c
    instrument cc c.c -o c && paths PROF_EXCLUDE=main ./c | cut -c3- |
        expect "${names[@]:0:9}" mesh::parts::outer::inner solve
}

demangles_long_symbols() {
    instrument "$1" -std=c++17 "$here/long-symbols.cc" -o long &&
        [ "$(nm long | awk 'length($3) > 1024' | wc -l)" = 4 ] &&
        paths PROF_EXCLUDE=main ./long | sort -u | sed -E 's/<.*…[0-9a-f]{8}$/<…/' |
        expect '1 net::doubling<…' '1 net::wide<…' '1 net::wide<…' '1 net::wide<…' &&
        [ "$(paths PROF_INCLUDE=net::wide ./long | wc -l)" = 2 ]
}

names_lambdas() {
    instrument clang++ "$here/lambdas.cc" "$@" -o lambdas &&
        paths PROF_EXCLUDE='main,first,Box::operator<' ./lambdas | cut -c3- | grep -v '^Long' |
        expect 'unnamed#1::get()' 'first()::lambda#1::operator()() const' \
            'Box::operator<(Box) const::lambda#1::operator()() const' \
            'main::unnamed#1::get()' 'main::lambda#1::operator()() const' \
            'int apply<main::lambda#2>(main::lambda#2 const&)' \
            'int apply<main::lambda#2>(main::lambda#2 const&)/main::lambda#2::operator()(int) const'
}

lambdas_survive_other_changes() {
    instrument "$@" "$here/lambdas.cc" -o before &&
        instrument "$@" "$here/lambdas.cc" -DUNRELATED -o after &&
        paths ./before >names && paths ./after | diff - names && grep -q '…' names &&
        ! grep -E '[$]_|_anon_|_Z' names &&
        # The compiler did number them anew.
        nm before | grep -oE '_ZN.*3getEv' >old && ! nm after | grep -oE '_ZN.*3getEv' | cmp - old
}

write_namesakes() {
    mkdir -p other
    echo 'static void init(void) {} void a(void) { init(); }' >a.c
    echo 'static void init(void) {} static void alone(void) {} void b(void) { init(); alone(); }' >b.c
    echo 'static void init(void) {} void c(void) { init(); init(); init(); }' >other/a.c
    echo 'void a(void), b(void), c(void); void init(void) {}
        int main(void) { c(); b(); b(); a(); for (int i = 0; i < 4; i++) init(); }' >main.c
}

tells_static_functions_apart() {
    write_namesakes
    instrument "$@" a.c b.c other/a.c main.c -o statics &&
        paths PROF_INCLUDE=init,alone ./statics |
        expect '3 init@a.c#2' '2 init@b.c' '2 alone' '1 init@a.c' '4 init' &&
        paths PROF_INCLUDE=init@b.c ./statics | expect '2 init@b.c'
}

tells_them_apart_without_files() {
    write_namesakes
    instrument gcc -O2 -flto a.c b.c other/a.c main.c -o statics &&
        paths PROF_INCLUDE=init ./statics | sed 's/#[2-4]$//' | expect '3 init' '2 init' '1 init' '4 init'
}

tells_cxx_namesakes_apart() {
    local shared='namespace { struct T { virtual ~T() {} }; } static void run() { []{}(); }'
    echo "$shared void a() { run(); T t; }" >a.cc
    echo "auto shifts = []{}; void c() { shifts(); } $shared void b() { run(); T t; }" >b.cc
    echo 'void a(), b(); void run() {} struct U { virtual ~U() {} };
        int main() { a(); b(); run(); U u; }' >main.cc
    instrument clang++ a.cc b.cc main.cc -o cxx &&
        paths PROF_INCLUDE='run*,*~*' ./cxx | cut -c3- |
        expect 'run()@a.cc' 'run()@a.cc/run()::lambda#1::operator()() const@a.cc' \
            '(anonymous namespace)::T::~T()@a.cc' \
            'run()@b.cc' 'run()@b.cc/run()::lambda#1::operator()() const@b.cc' \
            '(anonymous namespace)::T::~T()@b.cc' 'run()' 'U::~U()'
}

check /auto/debug-link follows_debug_links -Wl,--build-id
check /auto/debug-link-without-build-id follows_debug_links -Wl,--build-id=none -no-pie
check /auto/debug-file-of-another-build refuses_another_build -Wl,--build-id=uuid
check /auto/debug-file-with-another-checksum refuses_another_build -Wl,--build-id=none
check /auto/debug-file-by-build-id finds_a_library_by_build_id
check /auto/fortran demangles_fortran
check /auto/c-that-looks-like-fortran keeps_c_names
check /auto/long-symbols demangles_long_symbols g++
check /auto/lambdas names_lambdas
check /auto/lambdas-optimised names_lambdas -O2 -g
check /auto/lambdas-are-stable lambdas_survive_other_changes clang++
check /auto/unnamed-types-are-stable lambdas_survive_other_changes g++
check /auto/namesakes tells_static_functions_apart gcc -O2
check /auto/namesakes-by-clang tells_static_functions_apart clang
check /auto/namesakes-link-time-optimised tells_them_apart_without_files
check /auto/cxx-namesakes tells_cxx_namesakes_apart
finish
