/* A table of the ways in which timed functions have been entered. A *call* is one place where the
 * code calls the entry hook, together with one call site: where the frame of that code returns to.
 * An inlined function has such a place in each function that it is inlined in. Known calls are
 * found without a lock. */
#pragma once

#include "adapters/auto/frame-shape.h"
#include "adapters/auto/functions.h"

#define PROF_CALL_CHAIN_BITS 17

typedef struct ProfCall {
    void *pc, *call_site;
    void *quick_address; /* the function's, if the call has a tag and is in the program itself */
    ProfFunction *function;
    struct ProfCall *next;
    /* What to add to this call's frame to get that of the zone around it, if all is as before. It
     * starts as a number that matches none. */
    uint64_t to_outer;
    ProfFrameShape shape;
    void *caller; /* the start of the code with `call_site` (nullable) */
    uint32_t tag; /* for its frames: the same for all calls with this `pc` and `function` */
} ProfCall;

#define PROF_OUTER_IS_UNKNOWN (UINT64_C(1) << 63)

extern __attribute__((visibility("hidden"))) ProfCall *prof_call_chains[1 << PROF_CALL_CHAIN_BITS];

static inline ProfCall **prof_call_chain(void *pc, void *call_site)
{
    uint64_t key = (uintptr_t)pc + ((uintptr_t)call_site << 21);
    return &prof_call_chains[prof_hash_to_bits(key, PROF_CALL_CHAIN_BITS)];
}

/* These return (transfer none) (nullable). */
static inline ProfCall *prof_call_find(const ProfFunction *function, void *pc, void *call_site)
{
    ProfCall *call = prof_acquire(*prof_call_chain(pc, call_site));
    while (call && (call->pc != pc || call->call_site != call_site || call->function != function))
        call = call->next;
    return call;
}

/* The same for a call that needs no further checks. */
static inline ProfCall *prof_call_find_quickly(void *address, void *pc, void *call_site)
{
    ProfCall *call = prof_acquire(*prof_call_chain(pc, call_site));
    while (call &&
           (call->pc != pc || call->call_site != call_site || call->quick_address != address))
        call = call->next;
    return call;
}

/* Must be called inside the hook that `entry` describes. */
ProfCall *prof_call_add(ProfFunction *function, const ProfEntry *entry);

/* What is true of every call with this tag, which leaves out the call site. Tag 0 has an empty
 * one. */
const ProfCall *prof_call_with_tag(uint32_t tag);
