# shellcheck shell=bash
# Completes prof-viewer's options, and the command after --. The rest are files.

_prof_viewer() {
    COMPREPLY=()
    if [ "$3" = -- ]; then
        mapfile -t COMPREPLY < <(compgen -c -- "$2")
    elif [[ $2 == -* && " ${COMP_WORDS[*]:1:COMP_CWORD-1} " != *" -- "* ]]; then
        mapfile -t COMPREPLY < <(compgen -W '--via --no-opencl --help --version --' -- "$2")
    fi
}

complete -o default -F _prof_viewer prof-viewer
