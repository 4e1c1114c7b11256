#include "adapters/mpi/message-size.h"

#include "adapters/common/runtime-function.h"
#include "base/atomics.h"

#include <stddef.h>

typedef struct {
    const char *names[2]; /* in C and in Fortran */
    void *found[2];
} Symbol;

static Symbol type_size = {.names = {"PMPI_Type_size", "pmpi_type_size_"}},
              own_rank = {.names = {"PMPI_Comm_rank", "pmpi_comm_rank_"}},
              rank_count = {.names = {"PMPI_Comm_size", "pmpi_comm_size_"}},
              joins_two_groups = {.names = {"PMPI_Comm_test_inter", "pmpi_comm_test_inter_"}},
              received_count = {.names = {"PMPI_Get_count", "pmpi_get_count_"}};

static void *find(Symbol *symbol, bool is_fortran)
{
    static char missing;
    void *found = prof_load(symbol->found[is_fortran]);
    if (!found) {
        found = prof_runtime_function(symbol->names[is_fortran], NULL);
        prof_store(symbol->found[is_fortran], found = found ? found : &missing);
    }
    return found == &missing ? NULL : found;
}

/* Negative if it fails. Only Fortran takes the last argument. */
static int ask(Symbol *query, ProfMpiWord handle, bool is_fortran)
{
    void (*function)(ProfMpiWord, int *, int *) = find(query, is_fortran);
    int answer = -1, error;
    if (function)
        function(handle, &answer, &error);
    return answer;
}

static int number_in(ProfMpiWord argument, bool is_fortran)
{
    return is_fortran ? *(const int *)argument : (int)argument;
}

static bool is_ignored_status(ProfMpiWord status, bool is_fortran)
{
    /* It is 0 in Open MPI's C, and 1 in MPICH's. In Fortran these variables point to it. */
    static Symbol ignored = {.names = {"MPI_F_STATUS_IGNORE", "MPI_F08_STATUS_IGNORE"}};
    for (int i = 0; is_fortran && i < 2; i++) {
        const ProfMpiWord *variable = find(&ignored, i);
        if (variable && *variable == status)
            return true;
    }
    return status <= 1;
}

void prof_mpi_ask_for_status(const ProfMpiSizes *sizes, ProfMpiWord *arguments, bool is_fortran,
                             ProfMpiStatus *own)
{
    if (sizes->amount.form == PROF_MPI_RECEIVED &&
        is_ignored_status(arguments[sizes->amount.count - 1], is_fortran)) {
        *own = (ProfMpiStatus){0};
        arguments[sizes->amount.count - 1] = (ProfMpiWord)own;
    }
}

static int64_t count_received(ProfMpiWord status, ProfMpiWord type, bool is_fortran)
{
    void (*function)(ProfMpiWord, ProfMpiWord, int *, int *) = find(&received_count, is_fortran);
    int count = -1, error;
    if (function)
        function(status, type, &count, &error);
    return count;
}

static int64_t count_elements(ProfMpiAmount amount, const ProfMpiWord *arguments,
                              ProfMpiWord communicator, bool is_fortran)
{
    ProfMpiWord count = arguments[amount.count - 1];
    if (amount.form == PROF_MPI_COUNT)
        return number_in(count, is_fortran);
    /* The buffer's own count comes just before its type, which is invalid only if that is 0. */
    if (amount.form == PROF_MPI_RECEIVED)
        return number_in(arguments[amount.type - 2], is_fortran) == 0
                   ? 0
                   : count_received(count, arguments[amount.type - 1], is_fortran);
    int number =
        ask(amount.form == PROF_MPI_OWN_COUNT ? &own_rank : &rank_count, communicator, is_fortran);
    if (number < 0)
        return -1;
    if (amount.form == PROF_MPI_OWN_COUNT)
        return ((const int *)count)[number];
    if (amount.form == PROF_MPI_EACH_RANK)
        return (int64_t)number * number_in(count, is_fortran);
    int64_t sum = 0;
    while (number-- > 0)
        sum += ((const int *)count)[number];
    return sum;
}

int64_t prof_mpi_count_bytes(const ProfMpiSizes *sizes, const ProfMpiWord *arguments,
                             bool is_fortran)
{
    ProfMpiWord communicator = sizes->communicator ? arguments[sizes->communicator - 1] : 0;
    /* Between two groups, other arguments count, and on some ranks none do. */
    if (sizes->amount.form == PROF_MPI_NO_BYTES ||
        (sizes->communicator && ask(&joins_two_groups, communicator, is_fortran) != 0))
        return -1;
    /* The only negative rank that a send accepts is MPI_PROC_NULL. */
    if (sizes->destination && number_in(arguments[sizes->destination - 1], is_fortran) < 0)
        return 0;
    bool is_root = sizes->root && number_in(arguments[sizes->root - 1], is_fortran) ==
                                      ask(&own_rank, communicator, is_fortran);
    ProfMpiAmount amount = is_root ? sizes->at_root : sizes->amount;
    int64_t count = count_elements(amount, arguments, communicator, is_fortran), bytes;
    if (count <= 0)
        return count;
    int size = ask(&type_size, arguments[amount.type - 1], is_fortran);
    return size < 0 || __builtin_mul_overflow(count, size, &bytes) ? -1 : bytes;
}
