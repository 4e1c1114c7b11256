# shellcheck shell=bash
# Completes prof-viewer's options, the programs that prof-cli lists, and the command after --.

_prof_viewer() {
    local word
    COMPREPLY=()
    if [ "$3" = -- ]; then
        mapfile -t COMPREPLY < <(compgen -c -- "$2")
    elif [[ " ${COMP_WORDS[*]:1:COMP_CWORD-1} " == *" --"@(|via)" "* ]]; then
        return
    elif [[ $3 == --with?(out) ]]; then
        mapfile -t COMPREPLY < <(compgen -P "${2%"${2##*,}"}" -W 'opencl call-sites samples samples=timer locks allocations nvtx kokkos openmp mpi' -- "${2##*,}")
    elif [[ $2 == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W '--via --with --without --no-opencl --help --version --' -- "$2")
    else
        while read -r word; do
            [[ $word != "$2"* ]] || COMPREPLY+=("$(printf %q "$word")")
        done < <(prof-cli list 2>/dev/null | awk -F '  +' 'NR > 1 { sub(/^ +/, ""); print $1; print $4 }')
        ((${#COMPREPLY[@]} == 0)) || mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "$2")
    fi
}

complete -o default -F _prof_viewer prof-viewer
