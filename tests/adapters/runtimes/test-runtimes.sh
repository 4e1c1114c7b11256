#!/bin/bash
# The adapters, against the real runtimes and NVTX's real headers, from an installation. Prints TAP.
set -uo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/support/installed.sh
. "$here/../../support/installed.sh"
nvtx_headers=$(dirname "$(find "$2/tools/nvtx" -name nvtx3 -print -quit)")
export OMP_NUM_THREADS=3 OMP_SCHEDULE=guided,2 OMP_WAIT_POLICY=passive
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
# Shared memory alone, so that the jobs listen on no network.
export OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1 OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_plm=isolated
export UCX_TLS=self,sm HYDRA_LAUNCHER=fork HYDRA_IFACE=lo

run() {
    timeout --kill-after=5 120 "$prefix/bin/prof-cli" run -o out.csv "$@" >output 2>errors || { cat errors && return 1; }
}

# sums METRIC COLUMN: that column for each path, added up over threads and processes.
sums() {
    /usr/bin/python3 -c '
import collections, csv, sys
sums = collections.Counter()
for row in csv.DictReader(open("out.csv")):
    if row["metric"] == sys.argv[1]:
        sums[row["path"] or row["name"] + " " + row["description"]] += float(row[sys.argv[2]] or 0)
for path in sorted(sums):
    print(f"{sums[path]:.0f}", path)' "$@"
}

build_nvtx() {
    "$@" -D_GNU_SOURCE -isystem "$nvtx_headers" "$here/nvtx.c" -pthread -ldl
}

nvtx_is_recorded() {
    build_nvtx cc && run -- ./a.out && expect 001100 001100 001100 <output &&
        columns out.csv count kind path | expect '3 zone step' '3 zone step/net: send' '3 zone step/net: send/größe €𝄞' \
        '3 span step/net: send/größe €𝄞/tick' '1 span request' '1 zone finish' && columns out.csv track | grep -x helper
}

# The sleep is the second range's alone.
nvtx_ends_close_nothing_else() {
    build_nvtx build libprof cc -DHAS_ZONES && run --with nvtx -- ./a.out wrongly &&
        sums time count | grep -v '^0' | expect '1 first' '1 net: second' '1 own' '1 own/after' &&
        sums time total | awk '$2 == "first" { first = $1 } $2 == "net:" { second = $1 } END { exit !(second > 2e8 && first < second) }' &&
        sums '' count | expect '1 calls overlap first' '1 end without begin nvtxRangeEnd' '1 end without begin nvtxRangePop'
}

nvtx_keeps_out_unless_named() {
    build_nvtx build libprof cc -DHAS_ZONES && run -- ./a.out wrongly && columns out.csv path | expect own
}

another_tool_is_left_alone() {
    KOKKOS_PROFILE_LIBRARY=theirs.so NVTX_INJECTION64_PATH=other.so "$prefix/bin/prof-cli" run -- env >output 2>errors
    grep -E '^(KOKKOS|NVTX)' output | sort | expect KOKKOS_PROFILE_LIBRARY=theirs.so NVTX_INJECTION64_PATH=other.so &&
        [ "$(grep -c 'is set for another tool' errors)" = 2 ] &&
        ! "$prefix/bin/prof-cli" run --without nvtx,kokkos -- env | grep -E '^(KOKKOS|NVTX)'
}

kokkos_is_recorded() {
    c++ -std=c++17 -isystem /usr/include/trilinos "$here/kokkos.cc" -ltrilinos_kokkoscore -ldl && run -- ./a.out &&
        expect 499500 <output && sums time count | grep -v fence |
        expect '1 Unlabelled' '1 done' '4 section' '4 step' '4 step/Kokkos::deep_copy, Host to Host' '4 step/fill' '4 step/scan' '4 step/sum' &&
        sums bytes total | expect '32000 step/Kokkos::deep_copy, Host to Host' &&
        sums value max | awk '{ exit !($1 >= 16000 && /Kokkos bytes in Host/) }' &&
        sums '' count | expect '1 end without begin Kokkos::Profiling::popRegion'
}

# line_of TEXT: the first line of openmp.c with an OpenMP directive, from that text on.
line_of() {
    awk -v text="$1" -v directive="${2:-parallel}" 'index($0, text) { seen = 1 } seen && (/^LOOP/ || $3 == directive) { print NR; exit }' "$here/openmp.c"
}

openmp_is_recorded() {
    local name region
    build libprof "$@" -g -fopenmp "$here/openmp.c" && ./a.out >alone && run --with openmp -- ./a.out && diff alone output || return
    sums time count | tee counts
    for name in fixed dynamic monotonic guided runtime; do
        region=all/$name::parallel@$(line_of "LOOP($name")
        grep -x "3 $region" counts && grep -x "30 $region/item" counts && grep -x "3 $region/omp barrier" counts || return
    done
    region=all/uneven::parallel@$(line_of 'void uneven')
    grep -x "3 all/shares_many::parallel@$(line_of 'void shares_many')" counts &&
        grep -x "3 all/sections::parallel@$(line_of 'void sections')" counts &&
        [ "$(awk '/\/tasks::task@[0-9]+$/ { sum += $1 } END { print sum }' counts)" = 10 ] &&
        grep -x "6 $region/omp barrier" counts && ! grep ',loss,' out.csv &&
        columns out.csv location path | grep "openmp.c:$(line_of 'void uneven') $region\$" &&
        "$prefix/bin/prof-cli" findings out.csv | tee findings && grep 'In “'"${region#all/}"'”'", each of 3 threads waited" findings
}

openmp_may_be_cancelled() {
    echo 'int main(void) { _Pragma("omp parallel") { if (omp_get_thread_num()) { _Pragma("omp cancel parallel") } _Pragma("omp barrier") } }' |
        "$1" -fopenmp -include omp.h -x c - && OMP_CANCELLATION=true run --with openmp -- ./a.out &&
        sums time count | grep -E '^3 .*::parallel\+0x[0-9a-f]+$'
}

# As Python opens its modules.
openmp_is_found_in_a_plug_in() {
    echo 'int work(void) { int n = 0; _Pragma("omp parallel reduction(+:n)") n++; return n; }' | "$1" -g -fopenmp -shared -fPIC -x c - -o work.so &&
        run --with openmp -- /usr/bin/python3 -c 'import ctypes; print(ctypes.CDLL("./work.so").work())' &&
        expect 3 <output && sums time count | grep -x '3 work::parallel@1'
}

# The first is bound to its own runtime before the second's becomes global.
two_runtimes_give_the_same_results() {
    echo 'int sum(void) { int n = 0; _Pragma("omp parallel for reduction(+:n)") for (int i = 0; i < 100; i++) n += i; return n; }' >sum.c &&
        gcc -fopenmp -shared -fPIC sum.c -o gcc.so && clang -fopenmp -shared -fPIC sum.c -o clang.so &&
        run --with openmp -- /usr/bin/python3 -c '
import ctypes
first, second = ctypes.CDLL("./gcc.so"), ctypes.CDLL("./clang.so", ctypes.RTLD_GLOBAL)
print(second.sum(), first.sum())' && expect '4950 4950' <output
}

recursive_tasks_share_their_rows() {
    cat >fib.c <<'C'
static int fib(int n) {
    int a, b;
    if (n < 2) return n;
#pragma omp task shared(a)
    a = fib(n - 1);
#pragma omp task shared(b)
    b = fib(n - 2);
#pragma omp taskwait
    return a + b;
}
int main(void) {
    int n;
#pragma omp parallel
#pragma omp single
    n = fib(20);
    return n != 6765;
}
C
    "$1" -g -fopenmp fib.c && run --with openmp -- ./a.out && ! grep ',loss,' out.csv &&
        sums time count | grep 'task@[0-9]*$' | expect '10945 main::parallel@13/fib::task@4' '10945 main::parallel@13/fib::task@6'
}

a_task_outside_regions_stays_in_its_zone() {
    echo 'int main(void) { PROF_SCOPE("serial"); _Pragma("omp task") puts(""); }' >serial.c &&
        build libprof gcc -g -fopenmp -include prof.h -include stdio.h serial.c && run --with openmp -- ./a.out &&
        sums time count | expect '1 serial' '1 serial/main::task@1'
}

a_kernel_that_throws_is_ended() {
    c++ -std=c++17 -isystem /usr/include/trilinos "$here/kokkos.cc" -O2 -DTHROWS -ltrilinos_kokkoscore -ldl && run -- ./a.out &&
        sums time count >counts && grep -x '4 step/fill' counts && grep -x '1 outer/inner' counts &&
        sums '' count | grep '^1 .*kernel that threw'
}

# It also sends to nobody.
an_mpi_call_that_throws_is_ended() {
    "mpicxx.$1" -x c++ - <<'C' || return
#define OMPI_SKIP_MPICXX
#include <mpi.h>
static void fail(MPI_Comm *, int *, ...) { throw 1; }
int main() {
    MPI_Errhandler handler;
    MPI_Init(nullptr, nullptr);
    MPI_Comm_create_errhandler(fail, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    try { MPI_Send(&handler, 1, MPI_INT, 99, 0, MPI_COMM_WORLD); } catch (int) {}
    MPI_Send(&handler, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
    return MPI_Finalize();
}
C
    run --with mpi --without opencl -- "mpirun.$1" -n 1 ./a.out &&
        sums time count | expect '1 MPI_Finalize' '1 MPI_Init' '2 MPI_Send' && sums bytes total | expect '0 MPI_Send'
}

# mpi_is_recorded LIBRARY COMPILER ARGUMENT…
mpi_is_recorded() {
    "$2.$1" "${@:3}" && run --with mpi --without opencl -- "mpirun.$1" -n 2 ./a.out && expect 2 <output &&
        sums time count | expect '2 MPI_Allgatherv' '2 MPI_Allreduce' '2 MPI_Alltoall' '2 MPI_Bcast' '2 MPI_Finalize' '2 MPI_Gather' \
        '2 MPI_Init' '2 MPI_Irecv' '2 MPI_Isend' '4 MPI_Recv' '4 MPI_Send' '2 MPI_Waitall' &&
        sums bytes total | expect '32 MPI_Allgatherv' '112 MPI_Allreduce' '192 MPI_Alltoall' '48 MPI_Bcast' '80 MPI_Gather' \
        '32 MPI_Isend' '320 MPI_Recv' '320 MPI_Send' &&
        "$prefix/bin/prof-cli" findings out.csv | grep 'most of all in “MPI_Allreduce”. Rank 1 spent only'
}

check_if_there "$2/tools/nvtx" /runtimes/nvtx nvtx_is_recorded
check_if_there "$2/tools/nvtx" /runtimes/nvtx-stray-ends nvtx_ends_close_nothing_else
check_if_there "$2/tools/nvtx" /runtimes/nvtx-beside-zones nvtx_keeps_out_unless_named
check /runtimes/another-tool another_tool_is_left_alone
check /runtimes/kokkos kokkos_is_recorded
check /runtimes/kokkos-exception a_kernel_that_throws_is_ended
check /runtimes/mpi-exception an_mpi_call_that_throws_is_ended openmpi
check /runtimes/openmp-serial-task a_task_outside_regions_stays_in_its_zone
check /runtimes/two-openmp-runtimes two_runtimes_give_the_same_results
for compiler in gcc clang; do
    check /runtimes/openmp-$compiler openmp_is_recorded $compiler -O2
    check /runtimes/openmp-$compiler-cancelled openmp_may_be_cancelled $compiler
    check /runtimes/openmp-$compiler-plug-in openmp_is_found_in_a_plug_in $compiler
    check /runtimes/openmp-$compiler-recursive-tasks recursive_tasks_share_their_rows $compiler
done
for library in openmpi mpich; do
    check /runtimes/$library-c mpi_is_recorded $library mpicc "$here/mpi.c"
    check /runtimes/$library-fortran mpi_is_recorded $library mpif90 -w -fallow-argument-mismatch -DBINDING=mpi "$here/mpi.F90"
    check /runtimes/$library-fortran-2008 mpi_is_recorded $library mpif90 -DBINDING=mpi_f08 -DMODERN "$here/mpi.F90"
done
finish
