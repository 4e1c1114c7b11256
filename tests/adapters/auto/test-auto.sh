#!/bin/bash
# Programs built with -finstrument-functions and the installed libprof-auto. Prints TAP.
set -uo pipefail
# shellcheck source=tests/adapters/auto/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

names_every_c_function() {
    instrument "$@" "$here/program.c" -o program &&
        paths ./program | expect '1 main' '1 main/static_leaf' '1 main/recurse' \
            '1 main/recurse/recurse' '1 main/recurse/recurse/recurse' '1 in_thread' \
            '1000 in_thread/static_leaf'
}

obeys_patterns() {
    paths PROF_EXCLUDE='rec*, in_thread' ./program |
        expect '1 main' '1 main/static_leaf' '1000 static_leaf' &&
        paths PROF_INCLUDE='*_*,main' PROF_EXCLUDE='*leaf' ./program | expect '1 main' '1 in_thread'
}

names_stripped_functions_by_place() {
    local address
    address=$(nm program | sed -n 's/^0*\(.*\) t static_leaf$/\1/p')
    strip program -o stripped && paths ./stripped | grep "^1000 .*/stripped+0x$address$"
}

demangles() {
    instrument g++ "$@" "$here/program.cc" -o cxx &&
        paths PROF_EXCLUDE='Long*,geometry::Box::put' ./cxx | expect '1 main' '1 main/geometry::scale(int)' \
            '1 main/geometry::scale(double)' '1 main/geometry::Vector geometry::make<char>(char)' \
            '1 main/geometry::Vector::operator()(int) const' \
            '1 main/(anonymous namespace)::fail()' '1 main/(anonymous namespace)::fail()/own'
}

demangles_on_a_small_stack() {
    cat >small.cc <<'CODE'
#include <map>
#include <pthread.h>
#include <string>
#include <vector>
static void *fill(void *) { std::map<std::string, std::vector<std::string>>()["a"]; return 0; }
int main() {
    pthread_attr_t small; pthread_t thread;
    pthread_attr_init(&small); pthread_attr_setstacksize(&small, 16384);
    return pthread_create(&thread, &small, fill, 0) || pthread_join(thread, 0);
}
CODE
    instrument g++ small.cc -pthread -o small && paths ./small | grep -c '^1 fill(void\*)/std::map<'
}

survives_timeouts() {
    {
        printf '#include <%s.h>\n' setjmp signal unistd
        printf 'static void f%d(void) {}\n' {1..2000}
        echo "static void (*all[])(void) = {$(printf 'f%d,' {1..2000})};"
        echo 'static sigjmp_buf out; static volatile int next; static void later(void) {}'
        echo '__attribute__((no_instrument_function)) static void jump(int n) { siglongjmp(out, n); }'
        echo 'static void try(void) { if (sigsetjmp(out, 1)) return; ualarm(100, 0);'
        echo '    while (next < 2000) all[next++](); ualarm(0, 0); }'
        echo 'int main(void) { signal(SIGALRM, jump); while (next < 2000) try(); later(); }'
    } >timeouts.c
    instrument cc timeouts.c -o timeouts && paths ./timeouts | grep '^1 main/.*later$'
}

matches_bare_cxx_names() {
    paths PROF_INCLUDE='geometry::make,geometry::scale(int),*::operator()' ./cxx |
        expect '1 geometry::scale(int)' '1 geometry::Vector geometry::make<char>(char)' \
            '1 geometry::Vector::operator()(int) const' '1 own' &&
        paths PROF_INCLUDE='geometry::Box<int>::put(int)' ./cxx |
        expect '1 geometry::Box<int>::put[abi:cxx11](int)' '1 own' &&
        paths PROF_INCLUDE='geometry::Vector*' ./cxx |
        expect '1 geometry::Vector::operator()(int) const' '1 own'
}

keeps_long_names_apart() {
    [ "$(paths PROF_INCLUDE='Long*' ./cxx | grep -cE '^1 Long<0, .*…[0-9a-f]{8}$')" = 2 ]
}

# In a host that has not heard of libprof, and each at the address of the one before.
follows_plug_ins() {
    local name
    cc "$here/program.c" -pthread -o host || return
    for name in one two; do
        echo "static void $name(void) {} void enter(void) { $name(); }" >plug-in.c
        instrument cc "$@" -shared -fPIC plug-in.c -o "$name.so" || return
    done
    paths ./host ./one.so ./one.so ./two.so ./one.so |
        expect '3 enter' '3 enter/one' '1 enter@two.so' '1 enter@two.so/two' &&
        [ "$(tail -3 output | uniq | wc -l)" = 1 ]
}

# The same path, rebuilt between two loads; and then replaced while it is loaded.
follows_a_rebuild() {
    echo 'static void one(void) {} void enter(void) { one(); }' >one.c
    echo 'static void two(void) {} void enter(void) { two(); two(); }' >two.c
    echo '#include <stdio.h>
        __attribute__((constructor, no_instrument_function))
        static void swap(void) { rename("next.so", "same.so"); }' >swap.c
    instrument cc -shared -fPIC one.c -o same.so && instrument cc -shared -fPIC two.c -o next.so &&
        echo 'void enter(void) {}' | cc -shared -fPIC -x c swap.c - -o swap.so &&
        paths ./host ./same.so ./swap.so ./same.so | expect '2 enter' '1 enter/one' '2 enter/two' &&
        instrument cc -shared -fPIC one.c swap.c -o same.so && cp two.so next.so &&
        [ "$(paths ./host ./same.so | grep -c '^1 same.so+0x')" = 2 ]
}

# Threads meet new functions, in a library too, at the same time.
is_clean_under() {
    {
        printf 'static void f%d(void) {}\n' {1..200}
        echo "void *enter(void *unused) { $(printf 'f%d();' {1..200}) return unused; }"
    } >many.c
    echo '#include <pthread.h>
        void *enter(void *);
        int main(void) {
            pthread_t threads[4];
            for (int i = 0; i < 4; i++) pthread_create(&threads[i], 0, enter, 0);
            for (int i = 0; i < 4; i++) pthread_join(threads[i], 0);
        }' >threads.c
    instrument gcc -fsanitize="$1" -shared -fPIC many.c -o many.so &&
        instrument gcc -fsanitize="$1" threads.c ./many.so -o threads &&
        paths setarch -R ./threads 2>errors | awk '/enter.f/ { sum += $1 } END { print sum }' |
        expect 800 && diff errors /dev/null
}

needs_no_cxx_runtime() {
    readelf --dynamic "$libdir/libprof-auto.so" >dynamic &&
        ! grep NEEDED dynamic | grep -vE '\[(libc\.so|libprof\.so|ld-linux)'
}

# The advice is for pasting into a shell. A busy machine can make any function look long, so it is
# asked for a few times.
advice_removes_short_functions() {
    local setting flags
    instrument g++ -O1 "$here/short-functions.cc" -o short || return
    for _ in {1..20}; do
        PROF_PRINT=1 ./short 2>printed
        grep '^4 functions are mostly overhead' printed && break
    done
    setting=$(grep '^PROF_EXCLUDE=' printed) && flags=$(grep '^-finstrument' printed | xargs -d '\n') &&
        eval "paths $setting ./short" | expect '1 main' '1 main/work()' &&
        eval "instrument g++ -O1 $flags '$here/short-functions.cc' -o lean" &&
        paths ./lean | expect '1 main' '1 main/work()'
}

# The outermost call of `descend` is open while it is throttled, and must still get its own end.
throttles_short_functions() {
    cat >brief.c <<'CODE'
#include <unistd.h>
static volatile int sum;
static void tiny(void) { sum++; }
static void descend(int count) { for (int i = 0; i < count; i++) descend(0); }
static void slow(void) { for (int i = 0; i < 500; i++) tiny(); }
int main(void) { for (int i = 0; i < 20000; i++) slow(); descend(1000000); usleep(1); slow(); }
CODE
    instrument cc brief.c -o brief && PROF_THROTTLE=1 PROF_CSV=brief.csv ./brief &&
        columns brief.csv kind name | grep '^loss' | expect 'loss function no longer timed' &&
        columns brief.csv path count exact description | tee rows && grep -q '^main/slow 20001 [^ ]* *$' rows &&
        awk '$1 == "main/slow/tiny" && $2 < 5000000 && /only its first calls/ { found = 1 } END { exit !found }' rows &&
        grep -q '^main/descend 1 ' rows && grep -q '^main/descend/descend 1000000 ' rows &&
        "$prefix/bin/prof-cli" report brief.csv | grep 'tiny.*\[not exact\]'
}

check /auto/clang names_every_c_function clang -O2
check /auto/link-time-optimised names_every_c_function gcc -O2 -flto
check /auto/not-position-independent names_every_c_function gcc -no-pie
check /auto/gcc names_every_c_function gcc
check /auto/patterns obeys_patterns
check /auto/stripped names_stripped_functions_by_place
check /auto/demangles-optimised demangles -O2
check /auto/demangles demangles
check /auto/advice advice_removes_short_functions
check /auto/throttle throttles_short_functions
check /auto/cxx-patterns matches_bare_cxx_names
check /auto/long-names keeps_long_names_apart
check /auto/plug-ins follows_plug_ins
check /auto/plug-ins-without-build-id follows_plug_ins -Wl,--build-id=none
check /auto/rebuilt-plug-ins follows_a_rebuild
check /auto/demangles-on-a-small-stack demangles_on_a_small_stack
check /auto/survives-timeouts survives_timeouts
check /auto/thread-sanitizer is_clean_under thread
check /auto/address-sanitizer is_clean_under address
check /auto/needs-no-cxx-runtime needs_no_cxx_runtime
finish
