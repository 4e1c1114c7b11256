#include "adapters/auto/calls.h"

#include "adapters/auto/bump-allocator.h"
#include "adapters/auto/first-call.h"

/* This leaves most of the allocator's memory to functions, which cannot do without it. */
#define MAX_CALLS (1 << 18)

static_assert(MAX_CALLS <= 1 << PROF_FRAME_TAG_BITS, "a tag fits in a frame");

ProfCall *prof_call_chains[1 << PROF_CALL_CHAIN_BITS];

/* Each place in the code has an entry with no call site, which holds what its calls share. */
static const ProfCall *by_tag[MAX_CALLS];
static uint32_t call_count, last_tag;

typedef struct {
    const ProfEntry *entry;
    ProfCall call;
    ProfCall *added;
} Addition;

static void measure(void *data)
{
    Addition *addition = data;
    ProfCall *call = &addition->call;
    if (!prof_call_find(call->function, call->pc, NULL))
        call->shape = prof_frame_shape_measure(addition->entry);
    call->caller = prof_frame_code_at(call->call_site);
}

static ProfCall *insert(ProfCall call)
{
    ProfCall *added = prof_bump_allocate(sizeof *added);
    if (!added)
        return NULL;
    ProfCall **chain = prof_call_chain(call.pc, call.call_site);
    *added = call;
    added->next = *chain;
    /* Not NULL otherwise, which a hook may be given for a weak function. */
    added->quick_address = call.tag && !call.function->library ? call.function->address : added;
    if (!call.call_site && call.tag)
        by_tag[call.tag] = added;
    prof_publish(*chain, added);
    prof_store(call_count, call_count + 1);
    return added;
}

static bool has_room(void)
{
    return prof_load(call_count) + 2 < MAX_CALLS;
}

static bool add(void *data)
{
    Addition *addition = data;
    ProfCall call = addition->call;
    if (!has_room())
        return true;
    const ProfCall *shared = prof_call_find(call.function, call.pc, NULL);
    if (!shared)
        shared = insert((ProfCall){.pc = call.pc,
                                   .function = call.function,
                                   .to_outer = call.to_outer,
                                   .shape = call.shape,
                                   .tag = call.shape.size ? ++last_tag : 0});
    if (!shared)
        return false;
    call.shape = shared->shape;
    call.tag = shared->tag;
    addition->added = prof_call_find(call.function, call.pc, call.call_site);
    if (!addition->added)
        addition->added = insert(call);
    return addition->added != NULL;
}

ProfCall *prof_call_add(ProfFunction *function, const ProfEntry *entry)
{
    Addition addition = {.entry = entry,
                         .call = {.pc = entry->pc,
                                  .call_site = entry->call_site,
                                  .function = function,
                                  .to_outer = PROF_OUTER_IS_UNKNOWN}};
    if (has_room())
        prof_first_call_run(measure, add, &addition);
    return addition.added;
}

const ProfCall *prof_call_with_tag(uint32_t tag)
{
    static const ProfCall none;
    return tag ? by_tag[tag] : &none;
}
