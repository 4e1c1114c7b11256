#!/bin/bash
# The Python module, as Meson installs it and as pip does. Prints TAP.
set -uo pipefail
here=$(dirname "$(realpath "$0")")
checkout=$here/../..
# shellcheck source=tests/support/installed.sh
. "$here/../support/installed.sh"

# works PYTHON
works() {
    "$1" -W error "$here/test_module.py" && "$prefix/bin/prof-cli" run -o out.csv -- "$1" "$checkout/libprof/examples/crawl.py" >printed &&
        grep '^30 pages' printed && columns out.csv count path location | grep -E '^30 fetch/parse .*crawl.py:6$'
}

from_meson() {
    local package
    package=$(find "$work/root" -name __init__.py -printf %h)
    PYTHONPATH=${package%/*} LD_LIBRARY_PATH=$libdir works /usr/bin/python3
}

from_pip() {
    /usr/bin/python3 -m venv own && own/bin/pip install --quiet --no-index "$checkout" &&
        works own/bin/python
}

check /python/meson from_meson
check /python/pip from_pip
finish
