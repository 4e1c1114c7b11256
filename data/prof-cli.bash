# shellcheck shell=bash
# Completes prof-cli's commands, options, and the programs that it lists.

_prof_cli_offer() {
    local word
    # Not compgen -W, which would expand whatever a program has named itself.
    for word; do
        [[ $word != "$current"* ]] || COMPREPLY+=("$(printf %q "$word")")
    done
}

_prof_cli_offer_programs() {
    local words
    mapfile -t words < <("$1" list 2>/dev/null | awk -F '  +' 'NR > 1 { sub(/^ +/, ""); print $1; print $4 }')
    _prof_cli_offer "${words[@]}"
}

_prof_cli() {
    local current=$2 option=$3 i
    local shaping=(--all --top --depth --min-share --only --sort --metric --threads-apart --no-fold)
    # Bash splits --format=csv at the sign.
    [ "$current" != = ] || current=
    [ "$option" != = ] || option=${COMP_WORDS[COMP_CWORD - 2]}
    COMPREPLY=()
    for ((i = 1; i < COMP_CWORD; i++)); do
        if [ "${COMP_WORDS[i]}" = -- ]; then
            ((i + 1 < COMP_CWORD)) || mapfile -t COMPREPLY < <(compgen -c -- "$current")
            return
        fi
    done
    case $option in
    -f | --format)
        if [ "${COMP_WORDS[1]}" = diff ]; then
            _prof_cli_offer text json markdown
        else
            _prof_cli_offer tree table csv folded trace prof
        fi
        ;;
    --with | --without)
        local earlier=${current%"${current##*,}"}
        mapfile -t COMPREPLY < <(compgen -P "$earlier" -W 'opencl call-sites samples samples=timer locks allocations nvtx kokkos openmp mpi' -- "${current##*,}")
        ;;
    --stat) _prof_cli_offer mean total count self max p50 p99 p999 open ;;
    --metric) _prof_cli_offer time cpu_time instructions iteration_time queue_wait bytes value sampled_time blocked_time ;;
    --sort) _prof_cli_offer total self calls mean min max stddev p50 p90 p99 p999 first cpu samples name ;;
    -o | --output | --top | --depth | --min-share | --fail-above | --only | --min-time | --device | --timeout) ;;
    *)
        case $COMP_CWORD,${COMP_WORDS[1]},$current in
        1,*) _prof_cli_offer list run report findings diff doctor stream --help --version ;;
        *,run,-*) _prof_cli_offer --format --output "${shaping[@]}" --with --without --no-opencl --help -- ;;
        *,report,-*) _prof_cli_offer --format --output "${shaping[@]}" --watch --sample --help ;;
        *,findings,-*) _prof_cli_offer --json --help ;;
        *,diff,-*) _prof_cli_offer --fail-above --stat --metric --only --min-time --format --all --help ;;
        *,doctor,-*) _prof_cli_offer --device --timeout --help ;;
        *,report,* | *,findings,* | *,diff,*)
            _prof_cli_offer_programs "$1"
            ((${#COMPREPLY[@]} == 0)) || mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "$current")
            ;;
        esac
        ;;
    esac
}

complete -o default -F _prof_cli prof-cli
