#!/bin/bash
# compare.sh BUILD [ROUNDS]: libprof beside its peers. They run in namespaces of their own, so Tracy
# finds loopback alone, LTTng meets no daemon of the system's, and nothing outlives the comparison.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
if (($# == 0)) || ! [[ ${2:-2} =~ ^([2-9]|[1-9][0-9]+)$ ]]; then
    echo "Usage: compare.sh BUILD [ROUNDS], with at least 2 rounds" >&2
    exit 2
fi
"$here/build.sh" "$1"
# shellcheck disable=SC2016
exec unshare --map-root-user --net --mount --pid --fork --kill-child --mount-proc bash -ec '
    PATH=$PATH:/usr/sbin:/sbin ip link set lo up
    mount -t tmpfs none /run
    mount -t tmpfs none /dev/shm
    exec python3 -B "$@"' - "$here/compare.py" "$(realpath "$1")" "${@:2}"
