#!/bin/bash
# Our files in other people's readers, and our programs under two MPIs and through OpenSSH. Prints TAP.
# Usage: test-elsewhere.sh TOOLS_FOLDER LIBPROF TEST_REMOTE. `./dev check` fills that folder.
set -uo pipefail
here=$(dirname "$(realpath "$0")")
tools=$(realpath "$1")
libraries=$(dirname "$(realpath "$2")")
test_remote=$(realpath "$3")
cli=$TEST_CLI
# shellcheck source=tests/support/tap.sh
. "$here/../support/tap.sh"
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd

# speedscope_agrees FILE NS_PER_UNIT
speedscope_agrees() {
    node "$here/read-in-speedscope.js" "$tools/node_modules/speedscope" "$1" >stacks.json &&
        /usr/bin/python3 "$here/compare_stacks.py" demo.csv stacks.json "$2"
}

flamegraph_draws_every_line() {
    local total
    total=$(awk '{ sum += $NF } END { printf "%.0f", sum }' demo.folded)
    perl /usr/share/perl5/Devel/NYTProf/flamegraph.pl --countname ns demo.folded >flame.svg 2>complaints &&
        diff /dev/null complaints && grep -q '<title>integrate (' flame.svg &&
        tr -d , <flame.svg | grep "<title>all ($total ns"
}

python_copies_read_the_same() {
    local copy
    /usr/bin/python3 "$here/resave.py" demo.csv || return
    for copy in resaved-{quoted,tabs,pandas,german}.csv; do
        "$cli" report "$copy" -f csv | cmp - demo.csv || return
    done
}

# Shared memory alone, so that the job listens on no network.
ranks_merge() {
    mpicc "$here/ranks.c" -I"$here/../../libprof/include" -L"$libraries" -Wl,-rpath,"$libraries" -lprof -o app &&
        OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 timeout --kill-after=5 120 \
            mpirun -n 4 --oversubscribe --mca btl self,vader --mca oob_tcp_if_include lo --mca plm isolated \
            "$cli" run -o 'run-%r.csv' -o 'run-%r.prof' -- ./app || return
    "$cli" report run-{0,1,2,3}.csv | tee merged &&
        grep -E '^ +40 +60.0 µs .* 1.00 µs +1.50 µs +3.00 µs +[13].00 µs +\+100% +2 +known' merged &&
        grep -E '^ +40 .* \+[0-9.]+% +2 +solve \*' merged &&
        "$cli" report run-?.prof | cmp - merged
}

# As in a job step of Slurm's, whose variables MPICH's launcher passes on to every rank.
mpich_ranks_ignore_stale_variables() {
    local rank
    PMIX_RANK=0 SLURM_PROCID=0 timeout --kill-after=5 120 \
        mpiexec.mpich -launcher fork -hosts 127.0.0.1 -localhost 127.0.0.1 -n 3 \
        "$cli" run -o 'mpich-%r.csv' -- "$TEST_DEMO" 2 || return
    for rank in 0 1 2; do
        "$cli" report "mpich-$rank.csv" | grep -F "(rank $rank on" || return
    done
}

# As root, sshd would want a user and a folder of its own. Under uid_wrapper it takes itself for
# another user, whom nss_wrapper supplies, and so runs as it does for anyone else.
start_sshd() {
    local uid=$((EUID ? EUID : 1000))
    ssh-keygen -q -t ed25519 -N '' -f host-key && ssh-keygen -q -t ed25519 -N '' -f user-key || return
    port=$(/usr/bin/python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    echo "tester:x:$uid:$uid::$work:/bin/sh" >passwd
    echo "tester:x:$uid:" >group
    echo "[127.0.0.1]:$port $(<host-key.pub)" >known-hosts
    env LD_PRELOAD='libuid_wrapper.so libnss_wrapper.so' NSS_WRAPPER_PASSWD="$work/passwd" \
        NSS_WRAPPER_GROUP="$work/group" UID_WRAPPER=1 UID_WRAPPER_INITIAL_{R,E,S}{U,G}ID="$uid" \
        "$tools/sshd/usr/sbin/sshd" -D -E "$work/sshd.log" -f /dev/null -h "$work/host-key" -p "$port" \
        -o ListenAddress=127.0.0.1 -o PidFile=none -o StrictModes=no -o PasswordAuthentication=no \
        -o KbdInteractiveAuthentication=no -o AuthorizedKeysFile="$work/user-key.pub" &
    sshd=$!
    for _ in {1..200}; do
        grep -qs 'Server listening' sshd.log && return
        sleep 0.05
    done
    return 1
}

links_work_through_ssh() {
    local port sshd status=1
    start_sshd &&
        TEST_VIA="ssh -F none -i $work/user-key -p $port -o BatchMode=yes -o IdentitiesOnly=yes
            -o UserKnownHostsFile=$work/known-hosts tester@127.0.0.1" "$test_remote" &&
        (($(grep -c 'Accepted publickey' sshd.log) >= 7)) && status=0
    cat sshd.log
    kill "$sshd"
    return $status
}

check /elsewhere/demo timeout --kill-after=5 120 "$cli" run -o demo.csv -o demo.json -o demo.folded -- "$TEST_DEMO" 50
check /elsewhere/trace-in-speedscope speedscope_agrees demo.json 1000
check /elsewhere/folded-in-speedscope speedscope_agrees demo.folded 1
check /elsewhere/folded-in-flamegraph flamegraph_draws_every_line
check /elsewhere/csv-through-python python_copies_read_the_same
check /elsewhere/open-mpi ranks_merge
check /elsewhere/mpich mpich_ranks_ignore_stale_variables
check /elsewhere/openssh links_work_through_ssh
finish
