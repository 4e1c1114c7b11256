# shellcheck shell=bash
# For the tests of programs that are built with -finstrument-functions and the installed
# libprof-auto.
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=tests/support/installed.sh
. "$here/../../support/installed.sh"

instrument() {
    build libprof-auto "$@" -finstrument-functions -pthread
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
