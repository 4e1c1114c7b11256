/* Works out the bytes of an MPI call from its arguments. Open MPI's handles are pointers and
 * MPICH's are integers, so each argument is taken as a word and passed on as it is. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uintptr_t ProfMpiWord;

typedef enum {
    PROF_MPI_NO_BYTES,
    PROF_MPI_COUNT,
    PROF_MPI_RECEIVED,   /* `count` is the status */
    PROF_MPI_OWN_COUNT,  /* `count` is an array, with an entry for each rank */
    PROF_MPI_EACH_RANK,  /* the count goes to each rank */
    PROF_MPI_ALL_COUNTS, /* the sum of such an array */
} ProfMpiForm;

/* The numbers are the places of arguments, from 1. */
typedef struct {
    uint8_t form, count, type;
} ProfMpiAmount;

typedef struct {
    ProfMpiAmount amount;
    uint8_t communicator;  /* 0 if the amount does not depend on it */
    uint8_t root;          /* or 0 */
    ProfMpiAmount at_root; /* since the root may leave the other arguments invalid */
    uint8_t destination;   /* or 0 */
} ProfMpiSizes;

/* Room for a status in any ABI. */
typedef struct {
    uint64_t words[8];
} ProfMpiStatus;

/* Before the call: if it must give a status that the host does not want, makes it fill `own`. */
void prof_mpi_ask_for_status(const ProfMpiSizes *sizes, ProfMpiWord *arguments, bool is_fortran,
                             ProfMpiStatus *own);

/* After a call that has succeeded. Negative if it is not known. */
int64_t prof_mpi_count_bytes(const ProfMpiSizes *sizes, const ProfMpiWord *arguments,
                             bool is_fortran);
