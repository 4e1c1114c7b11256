#!/bin/bash
# Builds and runs the guide's examples against an installation. Prints TAP.
set -uo pipefail
here=$(dirname "$(realpath "$0")")
examples=$here/../../libprof/examples
# shellcheck source=tests/support/installed.sh
. "$here/../support/installed.sh"

# shows DOCUMENT EXAMPLE: all of it, or the lines that sed's range $excerpt gives.
shows() {
    local code
    code=$(sed -n "${excerpt:-}p" "$examples/$2")
    [[ $code && $(<"$here/../../$1") == *"$code"* ]]
}

# prints EXAMPLE PATTERN…
prints() {
    local example=$1 pattern
    shows docs/guide.md "$example" || return
    case $example in
    network.cc) build libprof-auto c++ "${strict[@]}" -finstrument-functions "$examples/$example" ;;
    *.cc) build libprof "${compiler:-c++}" "${strict[@]}" -std=c++20 -pthread "$examples/$example" ;;
    *) build libprof cc "${strict[@]}" -DPROF_DETAIL -fopenmp "$examples/$example" ;;
    esac && PROF_PRINT=1 ./a.out >printed 2>&1 || return
    for pattern in "${@:2}"; do
        grep -E "$pattern" printed || { cat printed && return 1; }
    done
}

# blocks LANGUAGE DOCUMENT: the code in its fences of that language.
blocks() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$here/../../$2"
}

# Whatever is not a whole example, which the other checks run.
fragments_compile() {
    { echo '#include <prof.h>' && blocks c docs/instruments.md; } >declarations.c
    printf '%s\n' '#define CL_TARGET_OPENCL_VERSION 300' '#include <CL/cl.h>' '#include <prof-opencl.h>' \
        'void run(cl_command_queue queue, cl_kernel kernel, size_t size) {' "$(blocks c docs/opencl.md)" '}' >events.c
    blocks c README.md >three-lines.c
    cc "${strict[@]}" -I"$prefix/include" -c declarations.c events.c && build libprof cc "${strict[@]}" three-lines.c &&
        PROF_PRINT=1 ./a.out 2>&1 | grep -E '^ +9 .* solve' &&
        cp "$here/../formats/v1.csv" snapshot.csv && blocks python docs/csv.md | /usr/bin/python3 | grep '^step ' &&
        [ "$(cd "$here/../.." && grep -lE '^.{3}(c|c\+\+)$' README.md docs/*.md | xargs)" = \
            'README.md docs/guide.md docs/instruments.md docs/opencl.md docs/tour.md' ]
}

other_tools_macros_map() {
    { echo '#include <string>' && blocks cpp docs/guide.md | grep -E '^#(define|include <prof.h>)' &&
        echo 'int main() { ZoneScoped; { ZoneScopedN("a"); ZoneText("xy", 1); } tictoc_reset(); gttic(b); gttoc(b);
              gttic(c); TracyPlot("d", 1); FrameMark; tictoc_finishedIteration(); tictoc_print(); }'; } >mapped.cc &&
        build libprof c++ "${strict[@]}" mapped.cc && paths ./a.out | grep main | grep -v iteration | expect '1 main' '1 main/b' '1 main/c'
}

fortran_prints() {
    shows docs/languages.md heat.f90 &&
        build libprof gfortran -std=f2008 -Wall -Wextra -Werror \
            "$(pkg-config --define-variable=prefix="$prefix" --variable=fortran_module libprof)" "$examples/heat.f90" &&
        paths ./a.out | grep -x '20 diffuse' && expect '20 steps' <output &&
        grep -E '^diffuse,zone,time,.*,200000,' out.csv && grep '^heat,counter,value,,20,' out.csv
}

check /guide/fragments fragments_compile
check /guide/tutorial shows docs/tour.md hello.c
check /guide/other-tools other_tools_macros_map
check /guide/fortran fortran_prints
check /guide/python shows docs/languages.md crawl.py
check /guide/outline prints outline.c ' stddev .* cpu .* iter max ' '^ +75 .* step \* \(outline.c:9\)' \
    '^ +20 .* solve ' '^solve took up to'
check /guide/tracepoints prints tracepoints.c '^ +5 +3.75 ms .* 250 µs +750 µs +1.25 ms +250 µs +network .* - A round'
check /guide/instruments prints instruments.c '^ +5 .* 15.0 MB +1.00 MB +3.00 MB +5.00 MB +fill \*'
check /guide/requests prints requests.c '^ +8 .* request \[span' '^ +8 +36 .* backlog' 'GET /index'
check /guide/network prints network.cc '^ +10 .* 320 .* infer\(unsigned int\) \(a.out\+0x' \
    ' [0-9.]+ µs +net::Layer::forward\(unsigned int\) const \* \('
check /guide/classes prints classes.cc '^ +2 .* main::lambda@17 ' '^ +1 .* mesh tail ' 'Solver::step<float> \* '
check /guide/openmp prints openmp.c '^ +10 .* 100.0% .* assemble ' '^Thread a.out \(other threads\).* on 3 threads' \
    '^ +30 .* 3 .*block \* \[slowest thread'
check /guide/pool prints pool.cc '^ +- .* resize' '^ +20 .* task \* '
excerpt='/^static void resume/,/^}/' check /guide/fibers prints fibers.c '^ +3 .* serve ' 'in fibers, active for'
excerpt='/^template <typename Awaiter> struct/,/^}/'
for compiler in g++ clang++; do
    check "/guide/coroutines-$compiler" prints coroutines.cc '^ +8 .* request ' '^ +8 .*   parse \* ' \
        '^ +3 .* cancelled \* \[in fibers[^]]*\] \('
done
finish
