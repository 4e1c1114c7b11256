#!/bin/bash
# The sources keep to the layers in docs/architecture.md, and the check notices when they do not.
set -u
here=$(dirname "$(realpath "$0")")
root=$here/../..
# shellcheck source=tests/support/tap.sh
source "$root/tests/support/tap.sh"

# notices FILE INCLUDE WORDS: in a copy where FILE has that include, the check fails with those words.
notices() {
    rm -rf copy && mkdir copy && cp -r "$root"/{docs,libprof,viewer} copy &&
        mkdir -p "copy/$(dirname "$1")" && echo "#include \"$2\"" >>"copy/$1" || return
    ! python3 "$here/check_includes.py" copy 2>faults && cat faults && grep -q "$3" faults
}

check /layers/hold python3 "$here/check_includes.py" "$root"
check /layers/a-later-folder notices libprof/record/store/new.c record/zones/gate.h 'listed after'
check /layers/another-part notices viewer/core/base/new.c ui/common/bar.h 'viewer/core may not'
check /layers/the-writer-from-a-reader notices viewer/cli/new.c record/store/arena.h 'may not'
check /layers/past-the-plug-in-api notices libprof/opencl/new.c ../record/store/arena.h 'may not'
check /layers/a-circle notices libprof/record/store/warn.c record/store/arena.h circle
check /layers/an-unlisted-folder notices viewer/core/new/new.c core/base/job.h 'does not list'
finish
