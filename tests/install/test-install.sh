#!/bin/bash
# Installs into a scratch folder and builds a user's program against that alone. Prints TAP.
# Usage: test-install.sh MESON BUILD_DIR PREFIX LIBDIR
set -uo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/support/tap.sh
. "$here/../support/tap.sh"
prefix=$work/root$3
libdir=$prefix/$4
export PKG_CONFIG_PATH=$libdir/pkgconfig
unset LD_LIBRARY_PATH
strict=(-Wall -Wextra -Wpedantic -Wshadow -Werror)

flags() {
    pkg-config --define-variable=prefix="$prefix" --cflags --libs "$1"
}

installs() {
    "$1" install -C "$2" --no-rebuild --destdir "$work/root" &&
        "$prefix/bin/prof-cli" --version && "$prefix/bin/prof-viewer" --version
}

records() {
    rm -f user.csv
    # shellcheck disable=SC2046  # the flags are several words
    "$@" "${strict[@]}" "$here/user.c" $(flags libprof-opencl) -Wl,-rpath,"$libdir" -o user &&
        "$prefix/bin/prof-cli" run -- ./user &&
        grep -q '^inner,zone,time,ns,1,.*,outer/scope/step/inner,,user,' user.csv &&
        grep -q '^span,span,time,ns,1,5,.*,outer/scope/step/span,' user.csv
}

compiles_away() {
    rm -f user.csv
    "$@" "${strict[@]}" -O1 -DPROF_DISABLE -I"$prefix/include" "$here/user.c" -o user &&
        ./user && [ ! -e user.csv ] && ! grep -qa -e prof_ -e inner user
}

# The linker merges the statics of an inline function, whose zones must keep their own names.
inline_zones_keep_their_names() {
    local step='inline void step() { { PROF_SCOPE("fast"); } { PROF_SCOPE("slow"); } }'
    echo "$step void first() { step(); }" >a.cc
    echo "void first(); void other() { PROF_SCOPE(\"other\"); } $step int main() { first(); step(); }" >b.cc
    # shellcheck disable=SC2046
    c++ -O2 "${strict[@]}" -include prof.h a.cc b.cc $(flags libprof) -Wl,-rpath,"$libdir" -o inline &&
        PROF_CSV=inline.csv ./inline &&
        [ "$(cut -d, -f1,5 inline.csv | xargs)" = "name,count fast,2 slow,2" ]
}

builds_under_openmp() {
    printf '%s\n' 'int main(void) {' '#pragma omp parallel default(none) num_threads(3)' \
        '{ PROF_SCOPE("parallel"); } }' >omp.c
    # shellcheck disable=SC2046
    cc -fopenmp "${strict[@]}" -include prof.h omp.c $(flags libprof) -Wl,-rpath,"$libdir" -o omp &&
        "$prefix/bin/prof-cli" run -- ./omp 2>&1 | grep -E '^ +3 .* parallel$'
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

needs_only_the_c_library() {
    readelf --dynamic "$libdir/libprof.so" >dynamic && grep -q NODELETE dynamic &&
        ! grep NEEDED dynamic | grep -vE '\[(libc\.so|libm\.so|ld-linux)'
}

readme_shows_the_example() {
    # shellcheck disable=SC2016  # backquotes, not a command
    sed -n '/^```c$/,/^```$/{/^```/!p;/^```$/q}' "$here/../../README.md" |
        diff - "$here/../../libprof/examples/hello.c"
}

# Debian's Python, which is the one that python3-pandas serves.
opens_in_pandas() {
    records cc && /usr/bin/python3 "$here/read_in_pandas.py" user.csv
}

check /install/programs-run installs "$1" "$2"
check /install/c-program-records records cc -std=c11
check /install/cxx-program-records records c++ -std=c++17 -x c++
check /install/inline-zones-keep-their-names inline_zones_keep_their_names
check /install/openmp builds_under_openmp
check /install/c-compiles-away compiles_away cc -std=c99
check /install/cxx-compiles-away compiles_away c++ -std=c++11 -x c++
check /install/libprof-needs-only-the-c-library needs_only_the_c_library
check /install/readme-shows-the-example readme_shows_the_example
check /install/csv-opens-in-pandas opens_in_pandas
check /install/layer-captures-opencl captures_opencl "$2"
finish
