# shellcheck shell=bash
# For test scripts that build against an installation alone, in a scratch folder. Their arguments
# are MESON BUILD_DIR PREFIX LIBDIR.
# shellcheck source=tests/support/tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/tap.sh"
# shellcheck disable=SC2034  # for those scripts
prefix=$work/root$3 strict=(-Wall -Wextra -Wpedantic -Wshadow -Werror)
libdir=$prefix/$4
export PKG_CONFIG_PATH=$libdir/pkgconfig
unset LD_LIBRARY_PATH "${!PROF_@}"
export PROF_DIR=$work/segments
"$1" install -C "$2" --no-rebuild --destdir "$work/root" >log || { cat log; exit 1; }

# build PACKAGE COMPILER ARGUMENT…
build() {
    local flags
    read -ra flags < <(pkg-config --define-variable=prefix="$prefix" --cflags --libs "$1")
    "${@:2}" "${flags[@]}" -Wl,-rpath,"$libdir"
}

# columns FILE COLUMN…; prints those of each row of a CSV. A loss's path is "lost: " and its cause.
columns() {
    /usr/bin/python3 -c '
import csv, sys
for row in csv.DictReader(open(sys.argv[1])):
    row["path"] = row["path"] or "lost: " + row["name"]
    if row["metric"] in ("time", ""):
        print(*(row[column] for column in sys.argv[2:]))' "$@"
}

# Runs a command, and prints "count path" for each row of its CSV.
paths() {
    rm -f out.csv
    env PROF_CSV=out.csv "$@" >output && columns out.csv count path
}

# expect LINE…; compares standard input.
expect() {
    diff - <(printf '%s\n' "$@")
}
