#!/bin/bash
# The files and lines that readers find for libprof-auto's functions. Prints TAP.
set -uo pipefail
# shellcheck source=tests/adapters/auto/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"
cli=$prefix/bin/prof-cli
folder=$(pwd -P)

mkdir -p src include
cat >include/twice.h <<'CODE'
static inline int twice(int value)
{
    return 2 * value;
}
CODE
cat >src/app.c <<'CODE'
#include "../include/twice.h"

static int work(int value);
int main(void) { return work(0); }
static int work(int value)
{
    return twice(value);
}
CODE

# Runs ./app, and leaves its segment in `run.profseg`.
record() {
    rm -rf "$PROF_DIR"
    PROF_KEEP=1 ./app && mv "$PROF_DIR"/*.profseg run.profseg
}

# Prints the location of each row of a source.
locations() {
    "$cli" report "$@" -f csv >read.csv && columns read.csv location
}

has_lines() {
    expect "$folder/src/app.c:4" "$folder/src/app.c:5" "$folder/include/twice.h:1"
}

has_addresses() {
    [ "$(grep -cE "^$folder/app\+0x[0-9a-f]+$")" = 3 ]
}

finds_lines() {
    instrument "$@" src/app.c -o app && record && locations run.profseg | has_lines
}

# With split DWARF, the program has only the table of lines, which gives the opening braces.
falls_back_on_the_table() {
    instrument gcc -g -gsplit-dwarf src/app.c -o app && record && locations run.profseg |
        expect "$folder/src/app.c:4" "$folder/src/app.c:6" "$folder/include/twice.h:2"
}

reaches_every_output() {
    instrument cc -g src/app.c -o app &&
        "$cli" run -o run.csv -o run.prof -- ./app && rm app &&
        columns run.csv location | has_lines && locations run.prof | has_lines &&
        "$cli" report run.prof | grep 'twice \* .*(twice.h:1)$'
}

# What the program saves itself is for addr2line.
saves_addresses() {
    local location
    instrument cc -g src/app.c -o app && paths ./app &&
        columns out.csv location | has_addresses &&
        location=$(columns out.csv location | sed -n 1p) &&
        addr2line -e "${location%+*}" "${location##*+}" | expect "$folder/src/app.c:4"
}

uses_debug_files() {
    instrument cc -g "$@" src/app.c -o app && split_debug app && record &&
        locations run.profseg | has_lines &&
        rm app.debug && locations run.profseg | has_addresses
}

# The code is the same, and only the lines have moved.
refuses_a_rebuilt_program() {
    { echo && cat src/app.c; } >src/moved.c
    instrument cc -g "$@" src/app.c -o app && record && locations run.profseg | has_lines &&
        instrument cc -g "$@" src/moved.c -o app && locations run.profseg | has_addresses &&
        objcopy --only-keep-debug app moved.debug &&
        instrument cc -g "$@" src/app.c -o app && split_debug app && record &&
        mv moved.debug app.debug && locations run.profseg | has_addresses
}

outlasts_the_program() {
    instrument cc -g src/app.c -o app && record &&
        install -D app "store/$(build_id_path app)" && rm app &&
        locations run.profseg | has_addresses &&
        PROF_DEBUG_PATH=store locations run.profseg | has_lines &&
        mkfifo app && locations run.profseg | has_addresses && rm app
}

finds_cxx_and_fortran() {
    instrument "$1" -g "$here/$2" -o app && record && "$cli" report run.profseg -f csv >read.csv &&
        columns read.csv name location | sed "s|$here/||" >found &&
        [ "$(printf '%s\n' "${@:3}" | grep -cFxf - found)" = $(($# - 2)) ]
}

# line_of TEXT FILE
line_of() {
    echo "$2:$(grep -nF "$1" "$here/$2" | tail -1 | cut -d: -f1)"
}

cxx=("Box::operator<(Box) const $(line_of 'Box::operator<' lambdas.cc)"
    "first() $(line_of 'int first()' lambdas.cc)")
lambda=$(line_of 'auto plain' lambdas.cc)

check /auto/lines finds_lines gcc -g
check /auto/lines-optimised finds_lines gcc -g -O2 -flto -no-pie
check /auto/lines-compressed finds_lines gcc -gdwarf-4 -gz
check /auto/lines-by-clang finds_lines clang -g -O2 -ffunction-sections -Wl,--gc-sections
check /auto/lines-with-split-dwarf falls_back_on_the_table
check /auto/lines-of-cxx finds_cxx_and_fortran g++ lambdas.cc "${cxx[@]}" \
    "main::{lambda()#1}::operator()() const $lambda"
check /auto/lines-of-cxx-by-clang finds_cxx_and_fortran clang++ lambdas.cc "${cxx[@]}" \
    "main::lambda#1::operator()() const $lambda"
check /auto/lines-of-fortran finds_cxx_and_fortran gfortran program.f90 \
    "heat_flow::step $(line_of 'subroutine step' program.f90)" \
    "inner $(line_of 'subroutine inner' program.f90)"
check /auto/lines-in-every-output reaches_every_output
check /auto/addresses-in-own-csv saves_addresses
check /auto/lines-from-debug-file uses_debug_files -Wl,--build-id
check /auto/lines-from-debug-file-without-build-id uses_debug_files -Wl,--build-id=none
check /auto/no-lines-after-rebuild refuses_a_rebuilt_program -Wl,--build-id
check /auto/no-lines-after-rebuild-without-build-id refuses_a_rebuilt_program -Wl,--build-id=none
check /auto/lines-after-removal outlasts_the_program
finish
