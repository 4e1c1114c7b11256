#!/bin/bash
# After longjmp, vfork or an exception, libprof-auto files the next call under its true caller.
# Prints TAP.
set -uo pipefail
# shellcheck source=tests/adapters/auto/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

programs=(gcc-O0 gcc-O2 clang-O2)

build_programs() {
    local program
    for program in "${programs[@]}"; do
        instrument "${program%-*}" "-${program#*-}" "$here/jumps.c" -o "$program" || return
    done
}

# Joins the rows of one path, takes the scenario's name off them, and leaves out the losses that
# jumps and fibers always bring.
summary() {
    grep -vE 'lost: (zone left open|instrument not read)' | sed "s|^\([0-9]* \)$1/|\1|" | grep -v " $1$" |
        awk '{ count = $1; $1 = ""; sums[$0] += count } END { for (path in sums) print sums[path] path }' |
        sort
}

# gives SCENARIO ROW…; in each build, on the main thread and on another, and on the slow path.
gives() {
    local program way
    printf '%s\n' "${@:2}" | sort >expected
    for program in "${programs[@]}"; do
        for way in "./$program $1" "./$program $1 thread" "PROF_CLOCK=monotonic ./$program $1" \
            "PROF_INSTRUMENTS=cpu_time ./$program $1"; do
            echo "$way"
            # shellcheck disable=SC2086  # it has several words
            paths PROF_EXCLUDE=left_out $way | summary "$1" | diff - expected || return
        done
    done
}

recovers_from_too_deep() {
    paths ./gcc-O2 too_deep >rows && grep -x '1 too_deep/small' rows &&
        grep -x '1 too_deep' rows && ! grep 'without begin' rows
}

# A call through code that has no zones cannot tell that another stack is gone; a direct one can.
survives_a_freed_stack() {
    paths ./gcc-O2 freed_stack thread >rows && grep -x '2 freed_stack/small' rows
}

counts_abandoned_calls() {
    paths ./gcc-O2 siblings >rows && columns out.csv count path description | grep lost: |
        sed 's/ lost: zone left open//' | sort | expect '20 fail' '20 jump'
}

follows_exceptions() {
    instrument "$@" "$here/exceptions.cc" -o exceptions && paths ./exceptions | summary main |
        diff - <(printf '%s\n' '2000 parse(int)' '4000 store()' '2000 check(int)' '2000 guarded(int)' \
            '2000 guarded(int)/parse(int)' '2000 guarded(int)/Guard::~Guard()' '1000 recover' \
            '1000 recover/store()' | sort)
}

works_without_unwind_tables() {
    instrument gcc -O2 -fno-asynchronous-unwind-tables -fno-unwind-tables "$here/program.c" -o bare &&
        paths ./bare | grep -x '1000 in_thread/static_leaf' && ! grep loss out.csv
}

check /auto/jumps-build build_programs
check /auto/siblings gives siblings '20 fail' '20 fail/jump' '10 small' '10 large'
check /auto/one-call-site gives one_call_site '20 fail' '20 fail/jump' '10 large' '10 jump' '10 small'
check /auto/recursion gives recursion '10 descend' '10 descend/small' '10 descend/descend' \
    '10 descend/descend/descend' '10 descend/descend/descend/descend' \
    '10 descend/descend/descend/descend/jump'
check /auto/alloca gives moving_stack '10 allocates' '10 allocates/inlined' \
    '10 allocates/inlined/small' '10 allocates/fail' '10 allocates/fail/jump' '10 allocates/small'
check /auto/inlined gives shared_frame '20 inlined_fail' '10 inlined_fail/jump' '10 large' \
    '10 inlined' '10 inlined/small'
# This takes return addresses in a fixed place.
[ "$(uname -m)" != x86_64 ] ||
    check /auto/through-other-code gives middlemen '40 fail' '40 fail/jump' '20 small' '20 large'
check /auto/own-scopes gives scopes '1 outer' '20 outer/fail_in_scope' '20 outer/fail_in_scope/inner' \
    '20 outer/fail_in_scope/inner/jump' '20 outer/small' '10 outer/small/large'
check /auto/renamed-thread gives renamed '10 fail' '10 fail/jump' '10 small'
check /auto/pause gives pauses '10 pause_inside' '20 pause_inside/fail' '20 pause_inside/fail/jump' \
    '20 pause_inside/small' '10 large'
check /auto/vfork gives spawns '10 replace_process' '10 small'
check /auto/signal-stacks gives signals '6 interrupted' '6 interrupted/handle' \
    '3 interrupted/handle/small' '3 interrupted/handle/jump' '3 interrupted/large' '3 small'
check /auto/coroutine-stacks gives coroutines '3 resume' '3 resume/body' '3 resume/body/fail' \
    '3 resume/body/fail/jump' '3 resume/body/small' '3 resume/large'
check /auto/fibers gives switches '12 small' '2 task' '10 task/yield' '10 task/fail' \
    '10 task/fail/jump' '10 task/large'
check /auto/too-deep recovers_from_too_deep
check /auto/freed-stack survives_a_freed_stack
check /auto/abandoned-calls-are-losses counts_abandoned_calls
check /auto/exceptions follows_exceptions clang++
check /auto/exceptions-optimised follows_exceptions clang++ -O2
check /auto/exceptions-by-gcc follows_exceptions g++ -O2
check /auto/no-unwind-tables works_without_unwind_tables
finish
