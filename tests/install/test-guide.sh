#!/bin/bash
# Builds and runs the guide's examples against an installation. Prints TAP.
set -uo pipefail
here=$(dirname "$(realpath "$0")")
examples=$here/../../libprof/examples
# shellcheck source=tests/support/installed.sh
. "$here/../support/installed.sh"

# shows DOCUMENT EXAMPLE
shows() {
    [[ $(<"$here/../../$1") == *"$(<"$examples/$2")"* ]]
}

# prints EXAMPLE PATTERN…
prints() {
    local example=$1 pattern
    shows docs/guide.md "$example" || return
    case $example in
    *.cc) build libprof-auto c++ "${strict[@]}" -finstrument-functions "$examples/$example" ;;
    *) build libprof cc "${strict[@]}" -DPROF_DETAIL -pthread "$examples/$example" ;;
    esac && PROF_PRINT=1 ./a.out >printed 2>&1 || return
    for pattern in "${@:2}"; do
        grep -E "$pattern" printed || { cat printed && return 1; }
    done
}

check /guide/readme shows README.md hello.c
check /guide/outline prints outline.c ' stddev +cpu ' '^ +75 .* \* step \(outline.c:9\)' \
    '^ +10 .* solve$' '^solve took up to'
check /guide/tracepoints prints tracepoints.c '^ +5 +3.75 ms .* 250 µs +750 µs +1.25 ms +network .* - A round'
check /guide/instruments prints instruments.c '^ +5 +15.0 MB .* 1.00 MB +3.00 MB +3.00 MB +5.00 MB \* fill'
check /guide/requests prints requests.c '^ +8 .* request \[span' '^ +8 +36 .* backlog' 'GET /index'
check /guide/network prints network.cc '^ +10 .* 320 .* infer\(unsigned int\)$' \
    ' [0-9.]+ µs +\* net::Layer::forward\(unsigned int\) const$'
finish
