/* A table of every function that has been called, by its address. Known ones are found without a
 * lock. */
#pragma once

#include "adapters/auto/modules.h"
#include "base/atomics.h"
#include "base/hash.h"
#include "record/plugin/function-api.h"

#define PROF_FUNCTION_CHAIN_BITS 15

typedef struct ProfFunction {
    ProfTimedFunction timed; /* its name is NULL if the function is left out */
    void *address;
    const ProfModule *library; /* NULL in the program itself, which is never unloaded */
    struct ProfFunction *next;
    uint32_t chances; /* to be ignored, since it was throttled */
} ProfFunction;

extern __attribute__((visibility("hidden")))
ProfFunction *prof_function_chains[1 << PROF_FUNCTION_CHAIN_BITS];

static inline ProfFunction **prof_function_chain(void *address)
{
    return &prof_function_chains[prof_hash_to_bits((uintptr_t)address, PROF_FUNCTION_CHAIN_BITS)];
}

/* These return (transfer none) (nullable). The first gives the last function to be added at that
 * address, which may be of a library that has been unloaded since. */
static inline ProfFunction *prof_function_find_latest(void *address)
{
    ProfFunction *function = prof_acquire(*prof_function_chain(address));
    while (function && function->address != address)
        function = function->next;
    return function;
}

ProfFunction *prof_function_find(void *address);
ProfFunction *prof_function_add(void *address);

/* Most of the program's own functions for which the hooks have nothing to do. One may displace
 * another. */
#define PROF_IGNORED_SLOTS 16384
extern __attribute__((visibility("hidden"))) void *prof_ignored_functions[PROF_IGNORED_SLOTS];

static inline void **prof_ignored_slot(void *address)
{
    return &prof_ignored_functions[(uintptr_t)address / 16 % PROF_IGNORED_SLOTS];
}

static inline void prof_function_ignore(const ProfFunction *function)
{
    if (!function->library)
        prof_store(*prof_ignored_slot(function->address), function->address);
}
