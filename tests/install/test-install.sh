#!/bin/bash
# Installs into a scratch folder and builds a user's program against that alone. Prints TAP.
set -uo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/support/installed.sh
. "$here/../support/installed.sh"

programs_run() {
    "$prefix/bin/prof-cli" --version && "$prefix/bin/prof-viewer" --version
}

records() {
    rm -f user.csv
    build libprof-opencl "$@" "${strict[@]}" "$here/user.c" -o user &&
        "$prefix/bin/prof-cli" run -- ./user &&
        grep -q '^inner,zone,time,ns,1,.*,outer/scope/step/inner,,user,' user.csv &&
        grep -q '^left too,zone,time,ns,3,.*,outer/left/left too,' user.csv &&
        grep -q '^a span,span,time,ns,1,5,.*,outer/scope/step/a span,' user.csv &&
        [ "$(grep -c ',loss,' user.csv)" = 1 ]
}

has_two_tiers() {
    records cc && ! grep -qa finer user user.csv &&
        records cc -DPROF_DETAIL && grep -q ',outer/in_detail/fine/finer,' user.csv
}

compiles_away() {
    local level
    rm -f user.csv
    for level in -O0 -O2; do
        "$@" "${strict[@]}" $level -DPROF_DISABLE -DPROF_DETAIL -I"$prefix/include" "$here/user.c" -o user &&
            ./user && [ ! -e user.csv ] && ! grep -a -o -e prof_ -e inner -e outer -e finer -e secret user ||
            return
    done
}

# The linker merges the statics of an inline function, whose zones must keep their own names.
inline_zones_keep_their_names() {
    local step='inline void step() { { PROF_SCOPE("fast"); } { PROF_SCOPE("slow"); } }'
    echo "$step void first() { step(); }" >a.cc
    echo "void first(); void other() { PROF_SCOPE(\"other\"); } $step int main() { first(); step(); }" >b.cc
    build libprof c++ -O2 "${strict[@]}" -include prof.h a.cc b.cc -o inline &&
        PROF_CSV=inline.csv ./inline &&
        [ "$(cut -d, -f1,5 inline.csv | xargs)" = "name,count fast,2 slow,2" ]
}

builds_under_openmp() {
    printf '%s\n' 'int main(void) {' '#pragma omp parallel default(none) num_threads(3)' \
        '{ PROF_SCOPE("parallel"); } }' >omp.c
    build libprof cc -fopenmp "${strict[@]}" -include prof.h omp.c -o omp &&
        "$prefix/bin/prof-cli" run -- ./omp 2>&1 | grep -E '^ +2 .* 2 .* parallel .*\(omp.c:3\)$'
}

# Through the launcher and by hand, in a prefix that the build did not know.
captures_opencl() {
    local user=("$1/tests/opencl/blind/opening-user" libOpenCL.so.1) layer
    layer=$(pkg-config --define-variable=prefix="$prefix" --variable=layer libprof-opencl)
    export OCL_ICD_VENDORS=$1/tests/libmock-driver.so
    "$prefix/bin/prof-cli" run -- printenv OPENCL_LAYERS | grep -xF "$layer" &&
        OPENCL_LAYERS=$layer PROF_CSV=layer.csv "${user[@]}" &&
        grep '^clEnqueueMarkerWithWaitList,command,time,ns,3,' layer.csv &&
        ! readelf --dynamic "$layer" | grep libOpenCL
}

# The preloaded libraries find libprof by themselves.
counts_locks_and_allocations() {
    "$prefix/bin/prof-cli" run --with locks,allocations -o plain.csv -- "$1/tests/adapters/preload/plain-host" &&
        grep ',lock,contention_time,ns,1,' plain.csv && grep ',heap,allocated_outside,B,' plain.csv
}

samples_by_timer() {
    "$prefix/bin/prof-cli" run --with samples=timer -o sampled.csv -- awk 'BEGIN { while (i < 2e7) i++ }' &&
        grep ',function,' sampled.csv
}

needs_only_the_c_library() {
    readelf --dynamic "$libdir/libprof.so" >dynamic && grep -q NODELETE dynamic &&
        ! grep NEEDED dynamic | grep -vE '\[(libc\.so|libm\.so|ld-linux)'
}

# A line that leaves that file breaks the programs built with an earlier release.
exports_what_is_listed() {
    local library soname
    for library in "$libdir"/libprof{,-auto,-opencl}.so "$libdir/libprof/libprof-layer.so"; do
        soname=$(readelf --dynamic "$library" | grep -oP 'soname: \[\K[^]]+')
        nm --dynamic --defined-only "$library" |
            awk -v soname="$soname" '$2 != "A" && $3 !~ /@LIBPROF_PRIVATE/ { print soname, $3 }'
    done | LC_ALL=C sort | diff "$here/exports.txt" -
}

# Debian's Python, which is the one that python3-pandas serves.
opens_in_pandas() {
    records cc && /usr/bin/python3 "$here/read_in_pandas.py" user.csv
}

check /install/programs-run programs_run
for compiler in 'gcc -std=c11' 'clang -std=c11' 'g++ -std=c++17 -x c++' 'clang++ -std=c++17 -x c++'; do
    read -ra command <<<"$compiler"
    check "/install/${command[0]}-program-records" records "${command[@]}" -O2
    check "/install/${command[0]}-compiles-away" compiles_away "${command[@]}"
done
check /install/two-tiers has_two_tiers
check /install/inline-zones-keep-their-names inline_zones_keep_their_names
check /install/openmp builds_under_openmp
check /install/c99-compiles-away compiles_away cc -std=c99
check /install/c++11-compiles-away compiles_away c++ -std=c++11 -x c++
check /install/libprof-needs-only-the-c-library needs_only_the_c_library
check /install/exports exports_what_is_listed
check /install/csv-opens-in-pandas opens_in_pandas
check /install/layer-captures-opencl captures_opencl "$2"
check /install/preloads-count-locks-and-allocations counts_locks_and_allocations "$2"
check /install/the-timer-takes-samples samples_by_timer
finish
