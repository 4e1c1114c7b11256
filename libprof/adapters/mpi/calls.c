/* Interposes MPI's calls, in C and in each of Fortran's bindings, and times each as a zone. Calls
 * that only poll are left out, since they would swamp the rest. */
#include "adapters/common/adapter.h"
#include "adapters/common/runtime-function.h"
#include "adapters/mpi/message-size.h"

const char prof_adapter_name[] = "mpi";

typedef ProfMpiWord Word;

/* As many as any call has. One with fewer ignores the rest. */
#define PARAMETERS                                                                          \
    Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, \
        Word l, Word m

typedef struct {
    const char *name, *symbol;
    uint8_t argument_count; /* in C, if it has sizes; Fortran's error code comes next */
    bool is_fortran;
    const ProfMpiSizes *sizes; /* (nullable) */
    int (*next)(PARAMETERS);
} Call;

/* A binding for Fortran may call the one for C, and collectives may call each other. */
static __attribute__((tls_model("initial-exec"))) _Thread_local bool is_in_call;

static bool has_succeeded(const Call *call, const Word *arguments, int result)
{
    const int *error = call->is_fortran ? (const int *)arguments[call->argument_count] : &result;
    return !error || *error == 0;
}

typedef struct {
    bool was_in_call;
    uint64_t token;
} Entry;

static void leave(const Entry *entry)
{
    if (entry->token)
        prof_connected_adapter->end(entry->token);
    is_in_call = entry->was_in_call;
}

static int run(Call *call, Word *all, const void *caller)
{
    int (*next)(PARAMETERS) = prof_load(call->next);
    if (!next)
        prof_store(call->next, next = prof_runtime_function(call->symbol, caller));
    if (!next)
        return -1;
    const ProfAdapterApi *api = is_in_call ? NULL : prof_adapter();
    ProfMpiStatus status;
    if (api && call->sizes)
        prof_mpi_ask_for_status(call->sizes, all, call->is_fortran, &status);
    __attribute__((cleanup(leave)))
    Entry entry = {is_in_call, api ? api->begin(call->name, NULL) : 0};
    is_in_call = true;
    int result = next(all[0], all[1], all[2], all[3], all[4], all[5], all[6], all[7], all[8],
                      all[9], all[10], all[11], all[12]);
    int64_t bytes = api && entry.token && call->sizes && has_succeeded(call, all, result)
                        ? prof_mpi_count_bytes(call->sizes, all, call->is_fortran)
                        : -1;
    if (bytes >= 0)
        api->add_bytes((uint64_t)bytes);
    return result;
}

#define WRAP(function, zone, count, in_fortran, amounts)                        \
    PROF_INTERPOSED int function(PARAMETERS);                                   \
    int function(PARAMETERS)                                                    \
    {                                                                           \
        static Call call = {zone, #function, count, in_fortran, amounts, NULL}; \
        return run(&call, (Word[]){a, b, c, d, e, f, g, h, i, j, k, l, m},      \
                   __builtin_return_address(0));                                \
    }

/* For mpif.h and "use mpi", and the two forms of "use mpi_f08". */
#define WRAP_ALL(name, lower, count, amounts)                    \
    WRAP(MPI_##name, "MPI_" #name, count, false, amounts)        \
    WRAP(mpi_##lower##_, "MPI_" #name, count, true, amounts)     \
    WRAP(mpi_##lower##_f08_, "MPI_" #name, count, true, amounts) \
    WRAP(mpi_##lower##_f08ts_, "MPI_" #name, count, true, amounts)

#define TIMED(name, lower) WRAP_ALL(name, lower, 0, NULL)
#define SIZED(name, lower, count, sizes) WRAP_ALL(name, lower, count, &(sizes))

/* Each uses the arguments that the standard makes significant, even with MPI_IN_PLACE. */
static const ProfMpiSizes
    sends = {.amount = {PROF_MPI_COUNT, 2, 3}, .destination = 4},
    receives = {.amount = {PROF_MPI_RECEIVED, 7, 3}},
    receives_matched = {.amount = {PROF_MPI_RECEIVED, 5, 3}},
    broadcasts = {.amount = {PROF_MPI_COUNT, 2, 3}, .communicator = 5},
    reduces = {.amount = {PROF_MPI_COUNT, 3, 4}, .communicator = 6},
    reduces_to_root = {.amount = {PROF_MPI_COUNT, 3, 4}, .communicator = 7},
    reduces_in_parts = {.amount = {PROF_MPI_OWN_COUNT, 3, 4}, .communicator = 6},
    gathers = {{PROF_MPI_COUNT, 2, 3}, 8, 7, {PROF_MPI_COUNT, 5, 6}, 0},
    gathers_unevenly = {{PROF_MPI_COUNT, 2, 3}, 9, 8, {PROF_MPI_OWN_COUNT, 5, 7}, 0},
    scatters = {{PROF_MPI_COUNT, 5, 6}, 8, 7, {PROF_MPI_COUNT, 2, 3}, 0},
    scatters_unevenly = {{PROF_MPI_COUNT, 6, 7}, 9, 8, {PROF_MPI_OWN_COUNT, 2, 4}, 0},
    gathers_to_all = {.amount = {PROF_MPI_COUNT, 5, 6}, .communicator = 7},
    gathers_to_all_unevenly = {.amount = {PROF_MPI_OWN_COUNT, 5, 7}, .communicator = 8},
    exchanges = {.amount = {PROF_MPI_EACH_RANK, 5, 6}, .communicator = 7},
    exchanges_unevenly = {.amount = {PROF_MPI_ALL_COUNTS, 6, 8}, .communicator = 9};

SIZED(Send, send, 6, sends)
SIZED(Isend, isend, 7, sends)
SIZED(Bsend, bsend, 6, sends)
SIZED(Ibsend, ibsend, 7, sends)
SIZED(Ssend, ssend, 6, sends)
SIZED(Issend, issend, 7, sends)
SIZED(Rsend, rsend, 6, sends)
SIZED(Irsend, irsend, 7, sends)
SIZED(Recv, recv, 7, receives)
SIZED(Sendrecv, sendrecv, 12, sends)
SIZED(Sendrecv_replace, sendrecv_replace, 9, sends)
SIZED(Mrecv, mrecv, 5, receives_matched)
SIZED(Bcast, bcast, 5, broadcasts)
SIZED(Ibcast, ibcast, 6, broadcasts)
SIZED(Reduce, reduce, 7, reduces_to_root)
SIZED(Ireduce, ireduce, 8, reduces_to_root)
SIZED(Allreduce, allreduce, 6, reduces)
SIZED(Iallreduce, iallreduce, 7, reduces)
SIZED(Scan, scan, 6, reduces)
SIZED(Iscan, iscan, 7, reduces)
SIZED(Exscan, exscan, 6, reduces)
SIZED(Iexscan, iexscan, 7, reduces)
SIZED(Reduce_scatter_block, reduce_scatter_block, 6, reduces)
SIZED(Ireduce_scatter_block, ireduce_scatter_block, 7, reduces)
SIZED(Reduce_scatter, reduce_scatter, 6, reduces_in_parts)
SIZED(Ireduce_scatter, ireduce_scatter, 7, reduces_in_parts)
SIZED(Gather, gather, 8, gathers)
SIZED(Igather, igather, 9, gathers)
SIZED(Gatherv, gatherv, 9, gathers_unevenly)
SIZED(Igatherv, igatherv, 10, gathers_unevenly)
SIZED(Scatter, scatter, 8, scatters)
SIZED(Iscatter, iscatter, 9, scatters)
SIZED(Scatterv, scatterv, 9, scatters_unevenly)
SIZED(Iscatterv, iscatterv, 10, scatters_unevenly)
SIZED(Allgather, allgather, 7, gathers_to_all)
SIZED(Iallgather, iallgather, 8, gathers_to_all)
SIZED(Allgatherv, allgatherv, 8, gathers_to_all_unevenly)
SIZED(Iallgatherv, iallgatherv, 9, gathers_to_all_unevenly)
SIZED(Alltoall, alltoall, 7, exchanges)
SIZED(Ialltoall, ialltoall, 8, exchanges)
SIZED(Alltoallv, alltoallv, 9, exchanges_unevenly)
SIZED(Ialltoallv, ialltoallv, 10, exchanges_unevenly)
TIMED(Init, init)
TIMED(Init_thread, init_thread)
TIMED(Finalize, finalize)
TIMED(Comm_create, comm_create)
TIMED(Comm_dup, comm_dup)
TIMED(Comm_split, comm_split)
TIMED(Comm_split_type, comm_split_type)
TIMED(Cart_create, cart_create)
TIMED(Win_create, win_create)
TIMED(Win_allocate, win_allocate)
TIMED(Win_free, win_free)
TIMED(Irecv, irecv)
TIMED(Imrecv, imrecv)
TIMED(Probe, probe)
TIMED(Mprobe, mprobe)
TIMED(Start, start)
TIMED(Startall, startall)
TIMED(Wait, wait)
TIMED(Waitall, waitall)
TIMED(Waitany, waitany)
TIMED(Waitsome, waitsome)
TIMED(Barrier, barrier)
TIMED(Ibarrier, ibarrier)
TIMED(Alltoallw, alltoallw)
TIMED(Ialltoallw, ialltoallw)
TIMED(Neighbor_allgather, neighbor_allgather)
TIMED(Neighbor_allgatherv, neighbor_allgatherv)
TIMED(Neighbor_alltoall, neighbor_alltoall)
TIMED(Neighbor_alltoallv, neighbor_alltoallv)
TIMED(Neighbor_alltoallw, neighbor_alltoallw)
TIMED(Win_fence, win_fence)
TIMED(Win_wait, win_wait)
TIMED(Win_flush, win_flush)
TIMED(Win_flush_all, win_flush_all)
