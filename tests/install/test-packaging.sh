#!/bin/bash
# What is installed beside the programs: CMake's package, desktop files, manuals and completion.
# Prints TAP.
set -uo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/support/installed.sh
. "$here/../support/installed.sh"
share=$prefix/share id=org.libprof.ProfViewer

links_through_cmake() {
    cat >CMakeLists.txt <<CMAKE
cmake_minimum_required(VERSION 3.16)
project(user C)
find_package(libprof 0.1 REQUIRED COMPONENTS opencl auto)
add_executable(outline "$here/../../libprof/examples/outline.c")
target_link_libraries(outline libprof::libprof)
install(TARGETS outline)
add_executable(user "$here/user.c")
target_link_libraries(user libprof::opencl)
add_executable(unmarked unmarked.c)
target_compile_options(unmarked PRIVATE -finstrument-functions -flto)
target_link_libraries(unmarked libprof::auto -flto)
CMAKE
    echo 'int main(void) { return 0; }' >unmarked.c
    cmake -G Ninja -B cmake -DCMAKE_PREFIX_PATH="$prefix" && ninja -C cmake &&
        cmake --install cmake --prefix own && "$prefix/bin/prof-cli" run -- own/bin/outline 2>&1 | grep -E '^ +20 .* solve' &&
        cmake/user && grep -q '^inner,zone,time,ns,1,' user.csv &&
        PROF_PRINT=1 cmake/unmarked 2>&1 | grep -E '^ +1 .* main \* ' &&
        sed -i 's/libprof 0.1/libprof 99/' CMakeLists.txt && ! cmake -B cmake
}

desktop_files_are_valid() {
    desktop-file-validate "$share/applications/$id.desktop" | diff /dev/null - &&
        grep -q '^Comment\[de\]=' "$share/applications/$id.desktop" &&
        xmllint --noout "$share"/icons/hicolor/{scalable/apps/$id,symbolic/apps/$id-symbolic}.svg &&
        appstreamcli validate --no-net "$share/metainfo/$id.metainfo.xml" &&
        grep -q '<summary xml:lang="fr">' "$share/metainfo/$id.metainfo.xml"
}

# Also with no magic rule, as under Flatpak.
the_viewer_is_offered_for_a_recording() {
    cp "$here/../formats/v1.prof" named.prof && cp named.prof nameless &&
        update-mime-database "$share/mime" && update-desktop-database "$share/applications" || return
    # GIO passes over an entry whose program is missing, and this one is not at its prefix.
    sed -i "s|^Exec=\"|&$work/root|" "$share/applications/$id.desktop"
    export XDG_DATA_HOME=$share
    [ "$(gio info -a standard::content-type named.prof nameless | grep -c 'application/x-libprof$')" = 2 ] &&
        gio mime application/x-libprof | grep -F "$id.desktop" && ! gio mime text/csv | grep -F "$id.desktop" &&
        sed -i '/<magic>/,/<\/magic>/d' "$share/mime/packages/$id.xml" && update-mime-database "$share/mime" &&
        [ "$(gio info -a standard::content-type named.prof nameless | grep -c 'application/x-libprof$')" = 1 ]
}

# complete_words PROGRAM WORD…
complete_words() {
    # shellcheck disable=SC1090
    . "$share/bash-completion/completions/$1"
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    "_${1//-/_}" "$prefix/bin/$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    printf '%s\n' "${COMPREPLY[@]}"
}

# options_are_documented PROGRAM [COMMAND]
options_are_documented() {
    local options option
    options=$(LC_ALL=C "$prefix/bin/$1" "${@:2}" --help | grep -oP '^ +(-\w, )?\K--(?!help-)[a-z-]+') || return
    for option in $options; do
        mandoc -T ascii "$share/man/man1/$1.1" | sed 's/.\x08//g' | grep -F -- "$option" &&
            complete_words "$@" -- | grep -xF -- "$option" || return
    done
}

completes_programs_as_text() {
    # shellcheck disable=SC2016
    local name='out$(>ran)'
    build libprof cc "$here/../../libprof/examples/outline.c" -o "$name" && PROF_KEEP=1 "./$name" || return
    # shellcheck disable=SC2016
    complete_words prof-cli report out | grep -xF 'out\$\(\>ran\)' && [ ! -e ran ] &&
        [ "$(complete_words prof-cli run -f t | xargs)" = 'tree table trace' ] && [ "$(complete_words prof-cli run --format = c)" = csv ] &&
        PATH=$prefix/bin:$PATH complete_words prof-viewer out | grep -F ran
}

manuals_are_whole() {
    local name
    mandoc -T lint -W warning "$share"/man/man?/* || return
    grep -oP ' \Kprof_\w+[a-z](?=@@)' "$here/exports.txt" | while read -r name; do
        grep -qw "$name" "$share/man/man3/libprof.3" || { echo "no $name" && return 1; }
    done
}

check /packaging/cmake links_through_cmake
check /packaging/desktop-files desktop_files_are_valid
check /packaging/file-manager the_viewer_is_offered_for_a_recording
for command in run report diff doctor; do
    check "/packaging/options-of-$command" options_are_documented prof-cli "$command"
done
check /packaging/options-of-the-viewer options_are_documented prof-viewer
check /packaging/completion completes_programs_as_text
check /packaging/manuals manuals_are_whole
check /packaging/flatpak-manifest /usr/bin/python3 "$here/check_flatpak.py" "$here/../../flatpak/$id.json"
finish
