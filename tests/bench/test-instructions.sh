#!/bin/bash
# test-instructions.sh COUNTED_ZONES: fails if a zone's instructions are over 10 % away from those in
# instructions.txt. After a gain, put the new count there, so that the gain is kept.
set -uo pipefail
here=$(dirname "$(realpath "$0")")
program=$(realpath "$1")
# shellcheck source=tests/support/tap.sh
. "$here/../support/tap.sh"

if [ "$(cat /sys/devices/system/clocksource/clocksource0/current_clocksource)" != tsc ]; then
    echo "1..0 # SKIP the counts are for x86-64, where the kernel trusts the processor's counter"
    exit
fi

# is_near CASE INSTRUCTIONS
is_near() {
    local zones off=0
    [ "$1" != off ] || off=1
    zones=$(PROF_OFF=$off valgrind --quiet --tool=callgrind --toggle-collect=counted \
        --callgrind-out-file=counts "$program" "$1" </dev/null) &&
        awk -v zones="$zones" -v expected="$2" '
            $1 == "summary:" { each = $2 / zones }
            END {
                printf "%.1f instructions a zone, against %s\n", each, expected
                exit !(each >= 0.9 * expected && each <= 1.1 * expected)
            }' counts
}

while read -r name instructions _; do
    check "$name" is_near "$name" "$instructions"
    sed 's/^/# /' log
done < <(grep -v '^#' "$here/instructions.txt")
finish
