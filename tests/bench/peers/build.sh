#!/bin/bash
# build.sh BUILD: makes a worker in BUILD/peers for libprof and for each peer that is installed.
# All get the same options. Meson would not notice a peer that is installed later.
set -euo pipefail
build=$(realpath "$1")
cd "$(dirname "$0")"
out=$build/peers tracy=$build/tools/tracy
options=(-O2 -D_GNU_SOURCE -Wall -Wextra -Werror -I. -I../../../libprof -I../../../libprof/include)
rm -rf "$out"
mkdir -p "$out"
cc "${options[@]}" -c worker.c -o "$out/worker.o"

# compile COMPILER NAME PACKAGE ARGUMENT…
compile() {
    local flags=()
    [ -z "$3" ] || read -ra flags < <(pkg-config --cflags --libs "$3")
    "$1" "${options[@]}" -o "$out/$2" "${@:4}" "${flags[@]}"
}

compile cc floor '' "$out/worker.o" ../shapes-bare.c -Dbare_shapes=profiled_shapes
compile cc libprof '' "$out/worker.o" ../shapes-libprof.c -L"$build/libprof" -lprof -Wl,-rpath,"$build/libprof"
if [ -e "$tracy/lib/libTracyClient.so" ]; then
    with_tracy=(-fno-exceptions -DTRACY_ENABLE -DTRACY_IMPORTS -isystem "$tracy/include/tracy" -L"$tracy/lib" "-Wl,-rpath,$tracy/lib")
    compile c++ tracy '' "$out/worker.o" shapes-tracy.cc "${with_tracy[@]}" -lTracyClient
    compile c++ tracy-sink liblz4 tracy-sink.cc "${with_tracy[@]}"
fi
if pkg-config --exists sysprof-4; then
    compile cc sysprof sysprof-capture-4 "$out/worker.o" shapes-sysprof.c
    compile cc sysprof-record sysprof-4 sysprof-record.c
fi
if pkg-config --exists lttng-ust && [ -e "$build/tools/lttng" ]; then
    compile cc lttng lttng-ust "$out/worker.o" shapes-lttng.c
fi
