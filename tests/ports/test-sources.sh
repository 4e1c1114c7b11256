#!/bin/bash
# Builds the last commit in each way that a user might, and does the main job with each result once the
# sources are gone. Prints TAP. Usage: test-sources.sh BUILD_FOLDER, which `./dev check` has filled.
set -uo pipefail
here=$(dirname "$(realpath "$0")")
checkout=$(realpath "$here/../..") build=$(realpath "$1")
# shellcheck source=tests/support/tap.sh
. "$here/../support/tap.sh"
unset LD_LIBRARY_PATH
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd
quick=(--buildtype=plain -Dwerror=true)

# Hides from the build the packages that match.
hiding() {
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nfor a; do case $a in %s) exit 1;; esac; done\nexec pkg-config "$@"\n' "$1" >hiding-pkg-config
    chmod +x hiding-pkg-config
    PKG_CONFIG=$work/hiding-pkg-config CMAKE=false "${@:2}"
}

# install_and_delete SOURCES PREFIX OPTION…
install_and_delete() {
    meson setup "$1/build" "$1" --prefix "$2" "${quick[@]}" "${@:3}" && meson install -C "$1/build" --quiet && rm -rf "$1"
}

# A program that is linked through pkg-config, and one that only uses OpenCL.
records() {
    local flags
    flags=$(PKG_CONFIG_PATH=$(dirname "$(find "$1" -name libprof.pc)") pkg-config --cflags --libs libprof) &&
        xargs cc "$checkout/libprof/examples/hello.c" -o hello <<<"$flags" &&
        "$1/bin/prof-cli" run -- sh -c 'timeout 1 ./hello; true' 2>&1 | grep -E '^ +[0-9]+ .* draw \* .*\(hello.c' &&
        "$1/bin/prof-cli" run -- "$build/tests/opencl/blind/opening-user" libOpenCL.so.1 2>&1 |
        grep -E '^ +3 .* clEnqueueMarkerWithWaitList'
}

# In a window, which has the program's name once it shows its figures, and in German.
views() {
    # shellcheck disable=SC2016
    "$here/../with-display.sh" bash -c '
        LANGUAGE=de G_DEBUG=fatal-warnings "$0" -- timeout 2 ./hello &
        timeout 60 xdotool search --sync --onlyvisible --name "^timeout .* Prof Viewer \($1\)$" &&
            timeout 9 xdotool search --onlyvisible --name "Prof Viewer" windowfocus --sync key alt+2 sleep 0.5 key alt+3 sleep 0.5
        found=$?
        kill $! && wait $! && exit $found' "$1" "$(TEXTDOMAINDIR=$build/po LC_ALL=C.UTF-8 LANGUAGE=de gettext libprof Exited | grep -vx Exited)"
}

has_screenshots() {
    local picture pictures
    appstreamcli validate --no-net "$1" && pictures=$(xmllint --xpath '//screenshot/image/text()' "$1") || return
    for picture in $pictures; do
        ls "$checkout/docs/${picture#https://example.org/}" || return
    done
}

from_a_tarball() {
    meson dist -C "$build" --no-tests --allow-dirty && tar -xf "$build"/meson-dist/libprof-*.tar.xz &&
        install_and_delete libprof-* "$work/some place" -Dauto_features=enabled \
            -Dscreenshots_url=https://example.org/images -Dhomepage_url=https://example.org &&
        records "$work/some place" && views 'some place/bin/prof-viewer' && has_screenshots 'some place'/share/metainfo/*
}

passes_a_current_appstream() {
    "$build/tools/appstream/bin/appstreamcli" validate --no-net 'some place'/share/metainfo/*
}

uninstalled() {
    local -x PKG_CONFIG_PATH=$build/meson-uninstalled
    pkg-config --cflags --libs libprof | xargs cc "$checkout/libprof/examples/hello.c" -o hello &&
        "$build/viewer/prof-cli" run -- sh -c 'timeout 1 ./hello; true' 2>&1 | grep ' draw ' &&
        ls "$(pkg-config --variable=layer libprof-opencl)" && views "$build/viewer/ui/prof-viewer"
}

from_a_clone_with_clang_and_no_gtk() {
    git clone --quiet "$checkout" clone &&
        CC=clang hiding 'gtk*|libadwaita*' install_and_delete clone "$work/node" -Dauto_features=enabled -Dgui=disabled --libdir=lib64 &&
        [ ! -e node/bin/prof-viewer ] && records "$work/node"
}

with_clang_and_current_gtk() {
    local gtk=$build/tools/gtk
    git clone --quiet "$checkout" clone &&
        CC=clang PKG_CONFIG_PATH=$gtk/lib/pkgconfig:$gtk/share/pkgconfig LDFLAGS=-Wl,-rpath,$gtk/lib \
            install_and_delete clone "$work/new" -Dgui=enabled &&
        ldd new/bin/prof-viewer | grep "$gtk/lib/libgtk-4" && views new/bin/prof-viewer
}

as_a_subproject() {
    mkdir -p user/subprojects && cp "$checkout/libprof/examples/outline.c" user || return
    printf '%s\n' '[wrap-git]' "url = file://$checkout" 'revision = head' '[provide]' 'dependency_names = libprof' \
        >user/subprojects/libprof.wrap
    echo "project('user', 'c')
          executable('outline', 'outline.c', dependencies: dependency('libprof'), install: true, install_rpath: '\$ORIGIN/../lib')" >user/meson.build
    hiding '[a-zA-Z]*' meson setup user/build user --prefix "$work/own" --libdir lib | tee setup &&
        ! grep -E 'dependency (gio|gtk|yajl|libadwaita|opencl).* found' -i setup && meson install -C user/build && rm -rf user &&
        [ "$(find own -name '*.so*' -type f -printf '%f\n')" = "$(basename "$build"/libprof/libprof.so.*.*.*[0-9])" ] &&
        PROF_PRINT=1 own/bin/outline 2>&1 | grep -E '^ +20 .* solve'
}

check /sources/tarball from_a_tarball
check_if_there "$build/tools/appstream" /sources/current-appstream passes_a_current_appstream
check /sources/uninstalled uninstalled
check /sources/clone-with-clang-and-no-gtk from_a_clone_with_clang_and_no_gtk
check_if_there "$build/tools/gtk" /sources/clang-and-current-gtk with_clang_and_current_gtk
check /sources/subproject as_a_subproject
finish
