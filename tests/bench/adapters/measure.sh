#!/bin/bash
# The costs of an NVTX range and of a Python zone. Usage: measure.sh BUILD_FOLDER
set -euo pipefail
here=$(dirname "$(realpath "$0")") build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export LD_LIBRARY_PATH=$build/libprof
status=0
cc -O2 -I"$here/../../../libprof/include" -isystem "$(dirname "$(find "$build/tools/nvtx" -name nvtx3 -print -quit)")" \
    "$here/nvtx-ranges.c" -L"$build/libprof" -lprof -ldl -o "$work/ranges"
NVTX_INJECTION64_PATH=$build/libprof/adapters/common/libprof-nvtx.so "$work/ranges" || status=1
cp -r "$here/../../../libprof/bindings/python/libprof" "$work"
cp "$build"/libprof/bindings/python/_libprof*.so "$work/libprof"
PYTHONPATH=$work /usr/bin/python3 "$here/python_zones.py" && exit $status
