#!/bin/bash
# Runs unmodified programs alone and under prof-cli, and compares. Prints TAP.
# Usage: test-programs.sh PROF_CLI LIBPROF_OPENCL
set -uo pipefail
here=$(dirname "$(realpath "$0")")
cli=$(realpath "$1")
libraries=$(dirname "$(realpath "$2")")
# shellcheck source=tests/support/tap.sh
. "$here/../support/tap.sh"
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd XDG_CACHE_HOME=$work/cache
unset LD_LIBRARY_PATH

# Prints the exit status after the output, less the one figure that clpeak measures.
observe() {
    timeout --kill-after=5 240 "$@" 2>errors
    echo "status $?"
} > >(sed 's/latency : [0-9.]*/latency/')

# behaves_the_same STATUS COUNT COMMAND…; an empty COUNT is whatever PoCL's own trace says.
behaves_the_same() {
    local status=$1 total=$2 alone profiled
    shift 2
    alone=$(observe env POCL_TRACING=text POCL_TRACING_OPT=trace "$@")
    # PoCL says this only while its cache is cold, and only on some processors.
    sed '/ warnings generated/d' errors >own-errors
    profiled=$(observe "$cli" run -o out.csv -- "$@")
    diff <(echo "$alone") <(echo "$profiled") && [[ $profiled == *"status $status" ]] &&
        cmp --bytes="$(wc -c <own-errors)" own-errors errors &&
        /usr/bin/python3 "$here/compare_counts.py" trace out.csv ${total:+"$total"}
}

# Two devices with two threads each, for ten rounds after the reset.
python_example_reports() {
    POCL_DEVICES='pthread pthread' LD_LIBRARY_PATH=$libraries:$libraries/.. timeout --kill-after=5 240 \
        "$@" "$here/../../libprof/examples/named_profiles.py" >printed 2>&1
    cat printed
    grep '^track: 80 launches' printed && grep -E '^ +80 .* phantom( |$)' printed &&
        grep -E '^ +40 .* 40960 .* simulation( |$)' printed && ! grep Losses printed &&
        [ "$(grep -cE '^ +40 .*[0-9] [mnµ]+s +track \[kernel\]$' printed)" -ge 2 ]
}

# is_undisturbed_by FEATURE STATUS COMMAND…
is_undisturbed_by() {
    local feature=$1 status=$2 alone sampled
    shift 2
    alone=$(observe "$@")
    sampled=$(observe "$cli" run --with "$feature" -o out.csv -- "$@")
    cat errors
    diff <(echo "$alone") <(echo "$sampled") && [[ $sampled == *"status $status" ]] &&
        grep -q ',sampled_time,' out.csv
}

reads_the_trace_of_clang() {
    printf '#include <regex>\nstd::regex pattern("a");\n' |
        clang++ -x c++ -c - -ftime-trace -ftime-trace-granularity=0 -o regex.o && gzip -k regex.json &&
        "$cli" report regex.json.gz -o out.csv && /usr/bin/python3 "$here/compare_trace.py" regex.json out.csv
}

seq 1000000 >numbers
for feature in samples samples=timer; do
    check "/programs/python/$feature" is_undisturbed_by $feature 7 /usr/bin/python3 "$here/waits.py"
    check "/programs/xz/$feature" is_undisturbed_by $feature 0 sh -c 'xz -1 -T4 --block-size=500K <numbers | cksum'
    # It has threads, and forks for each temporary file.
    check "/programs/sort/$feature" is_undisturbed_by $feature 0 \
        sh -c 'sort -r --parallel=2 -S 20M --compress-program=gzip numbers | cksum'
done
check /programs/python-example python_example_reports
check /programs/python-example-under-the-layer python_example_reports "$cli" run --
check /programs/clang-trace reads_the_trace_of_clang
check /programs/clpeak behaves_the_same 0 20002 clpeak --kernel-latency
check /programs/clblast behaves_the_same 0 '' clblast_test_xaxpy
check /programs/pyopencl behaves_the_same 5 54 /usr/bin/python3 "$here/saxpy.py"
finish
