# shellcheck shell=bash
# For the tests of programs that are built with -finstrument-functions and the installed
# libprof-auto.
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=tests/support/installed.sh
. "$here/../../support/installed.sh"

instrument() {
    build libprof-auto "$@" -finstrument-functions -pthread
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

# split_debug FILE; strips it, and leaves FILE.debug beside it.
split_debug() {
    objcopy --only-keep-debug "$1" "$1.debug" && strip "$1" &&
        objcopy --add-gnu-debuglink="$1.debug" "$1"
}

# build_id_path FILE; where its debug file belongs in a folder of them.
build_id_path() {
    readelf --notes "$1" | sed -n 's|.*Build ID: \(..\)\(.*\)|.build-id/\1/\2.debug|p'
}
