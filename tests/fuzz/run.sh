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
trace)
    printf '{"ph":"%s","pid":1,"tid":2,"ts":%s,"dur":3,"id":1,"name":"%s","cat":"%s","args":{"name":"a","avg ms":1}},' \
        X 1.5 a zone X 2 k kernel B 1e1 b '' E 12 b '' b 3 s span e 9 s span C 4 c '' i 5 m gap M 0 thread_name '' |
        sed 's/^/[/' | tee "$corpus/seed" | sed 's/,"avg ms":1//g' >"$corpus/plain-seed"
    gzip <"$corpus/seed" >"$corpus/packed-seed"
    ;;
folded)
    printf 'a;b 1\n# c\na;c d 2.5\r\n' >"$corpus/seed"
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
