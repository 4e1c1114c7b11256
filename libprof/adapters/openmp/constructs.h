/* The places where a host calls its OpenMP runtime, with the function behind each and its zone. */
#pragma once

#include "adapters/common/adapter.h"

/* Arguments are passed on as words. A function that has fewer ignores the rest. */
typedef uintptr_t ProfOmpWord;
typedef ProfOmpWord (*ProfOmpFunction)(ProfOmpWord, ProfOmpWord, ProfOmpWord, ProfOmpWord,
                                       ProfOmpWord, ProfOmpWord, ProfOmpWord, ProfOmpWord,
                                       ProfOmpWord, ProfOmpWord, ProfOmpWord, ProfOmpWord);

/* What we use of the ident_t that clang passes. */
typedef struct {
    int32_t reserved[4];
    const char *source; /* ";file;function;line;column;;" */
} ProfOmpPlace;

typedef struct {
    const char *symbol;
    const char *kind;          /* (nullable) of a construct that is named after its place */
    const void *address;       /* in the host: it tells one construct from another */
    const ProfOmpPlace *place; /* (nullable) */
    const char *barrier;       /* (nullable) the symbol of the runtime's barrier, if it is needed */
    const char *invoker;       /* (nullable) that of the function that calls a body */
} ProfOmpCall;

typedef struct {
    ProfOmpFunction next;
    ProfOmpFunction barrier; /* NULL if it was not asked for, or threads may skip it */
    void *invoker;
    ProfSite_ *site; /* NULL if it is not recorded */
    unsigned number; /* of tasks, from 0 */
} ProfOmpConstruct;

ProfOmpConstruct prof_omp_construct_of(ProfOmpCall call);
