#!/bin/bash
# Usage: run.sh BUILD_FOLDER NAME SECONDS. Its corpus and findings stay in the build folder.
set -euo pipefail
build=$1 name=$2 seconds=$3
corpus=$build/corpus/$name
mkdir -p "$corpus"
longest=5000
case $name in
segment)
    longest=70000
    cp "$(dirname "$0")"/../formats/*.profseg "$corpus"
    ;;
samples)
    FUZZ_SEGMENT=$(dirname "$0")/../formats/samples-v1/app.profseg
    export FUZZ_SEGMENT
    cp "$(dirname "$0")"/../formats/samples-v1/*.profsamples "$corpus"
    ;;
elf)
    longest=20000
    echo 'static void a(void) {} void b(void) { a(); }' |
        cc -x c -shared -fPIC -nostdlib -Wl,--build-id,-z,noseparate-code - -o "$corpus/seed"
    ;;
csv)
    printf '%s\n' 'path;kind;metric;track;count;total;min;max;stddev;variant;histogram' \
        'a/b;zone;time;t #2;2;1,2E+03;5;1.195;0,5;;5..5=1 1184..1215=1' \
        '"a/k";kernel;bytes;d;1;7;7;7;0;k global=1;7..7=1' 'c;counter;value;t;1;-1;-1;-1;0;;' >"$corpus/seed"
    cp "$(dirname "$0")"/../formats/*.csv "$corpus"
    ;;
prof | stream)
    longest=20000
    cp "$(dirname "$0")"/../formats/*."$name" "$corpus"
    ;;
variables)
    printf 'net::*, cpu_time\0int net::Box<int>::operator<[abi:x]<a>(int) const' >"$corpus/seed"
    ;;
esac

log=$build/fuzz-$name.log
if ! G_SLICE=always-malloc UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1 \
    "$build/tests/fuzz/fuzz-$name" "$corpus" -max_total_time="$seconds" -max_len=$longest \
    -seed="$seconds" -rss_limit_mb=1024 -malloc_limit_mb=256 -timeout=20 -close_fd_mask=2 \
    -artifact_prefix="$build/$name-" >"$log" 2>&1; then
    grep -v '^#' "$log" | tail -n 60 | cut -c -300
    exit 1
fi
tail -n 1 "$log"
