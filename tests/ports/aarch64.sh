#!/bin/bash
# Cross-builds libprof for aarch64 into build-aarch64, and runs its own tests under qemu-user.
# Arguments go to `meson test`.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/../.."

build=$PWD/build-aarch64
sysroot=$build/sysroot

# apt keeps its state in the build folder, so that the system gains no architecture or package.
unpack_sysroot() {
    local state=$build/apt package
    rm -rf "$state"
    mkdir -p "$state"/{lists,archives}/partial
    touch "$state/status"
    # The system's hooks would tidy the system's own caches.
    printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success >"$state/conf"
    local apt=(
        apt-get -qq -c "$state/conf" -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state"
        -o APT::Sandbox::User="$(id -un)"
    )
    echo "Unpacking arm64 packages into $sysroot"
    "${apt[@]}" update
    "${apt[@]}" install --yes --download-only --no-install-recommends \
        libcsv-dev libdw-dev libglib2.0-dev libyajl-dev zlib1g-dev
    for package in "$state"/archives/*.deb; do
        dpkg-deb --extract "$package" "$state/root"
    done
    mv "$state/root" "$sysroot"
    rm -rf "$state"
}

[ -d "$sysroot" ] || unpack_sysroot

# qemu looks here before the host's own /sys. Without it, libprof would never read cntvct_el0.
clocks=$sysroot/sys/devices/system/clocksource/clocksource0
mkdir -p "$clocks"
echo arch_sys_counter >"$clocks/current_clocksource"

if [ ! -e "$build/build.ninja" ]; then
    printf "[constants]\nsysroot = '%s'\n" "$sysroot" >"$build/sysroot.ini"
    meson setup "$build" --cross-file "$build/sysroot.ini" --cross-file tests/ports/aarch64.ini \
        -Dwerror=true -Ddebug=false -Dtests=true \
        -Dauto=enabled -Dcli=enabled -Dgui=disabled -Dopencl=disabled -Dpython=disabled
fi
ninja -C "$build"
meson test -C "$build" --no-rebuild --print-errorlogs "$@"
