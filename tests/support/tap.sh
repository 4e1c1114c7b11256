# shellcheck shell=bash
# For test scripts: a scratch folder to work in, and results as TAP.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit 1
export PROF_DIR=$work/segments
count=0

# check NAME COMMAND…
check() {
    local name=$1
    shift
    count=$((count + 1))
    if "$@" >log 2>&1; then
        echo "ok $count $name"
    else
        echo "not ok $count $name"
        sed 's/^/# /' log
    fi
}

# check_if_there PATH NAME COMMAND…; for what `./dev check` fetches only if it has micromamba.
check_if_there() {
    if [ -e "$1" ]; then
        check "${@:2}"
    else
        echo "ok $((++count)) $2 # SKIP there is no $1"
    fi
}

finish() {
    echo "1..$count"
}
