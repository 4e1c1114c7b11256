#include "record/zones/forked-zones.h"

#include "record/store/clock.h"
#include "record/store/function-names.h"
#include "record/store/names.h"
#include "record/thread/active-time.h"
#include "record/thread/skipped-zones.h"
#include "record/zones/fibers.h"
#include "record/zones/open-zones.h"

#include <pthread.h>
#include <sys/mman.h>

/* The calls' texts are references into the parent's segment, where they never change. The parent's
 * nodes do change, so the rest is copied before the fork. */
typedef struct {
    unsigned depth, skipped_count;
    uint32_t dropped;
    uint64_t dropped_names;
    ProfOpenCall calls[PROF_MAX_DEPTH]; /* the innermost first */
    ProfSkippedZone skipped[PROF_MAX_DEPTH];
} Stack;

typedef struct {
    const void *fiber; /* (nullable) the one that was running */
    Stack own, of_fiber;
} Stacks;

static Stacks forking;

static struct {
    char *segment; /* the parent's, or NULL */
    uint32_t capacity;
    pthread_t thread;
    ProfRef thread_name;
    uint64_t fork_ticks;
    Stacks stacks;
} inherited;

static void save_stack(Stack *stack, const ProfSegNode *zone, const ProfUnrecordedZones *unrecorded,
                       uint32_t dropped)
{
    for (stack->depth = 0; zone->depth > 0; zone = prof_zone_outer(zone))
        if (!prof_zone_has_ended_elsewhere(zone))
            stack->calls[stack->depth++] = prof_open_call_of(zone);
    stack->skipped_count = unrecorded->skipped_count;
    for (unsigned i = 0; i < stack->skipped_count; i++)
        stack->skipped[i] = unrecorded->skipped[i];
    stack->dropped = dropped;
    stack->dropped_names = unrecorded->dropped_names;
}

void prof_forked_zones_save(void)
{
    const ProfThreadResources *thread = prof_thread_resources();
    forking.fiber = thread->fiber;
    save_stack(thread->fiber ? &forking.of_fiber : &forking.own, prof_thread.zone,
               &thread->unrecorded, prof_thread.dropped);
    if (thread->fiber)
        save_stack(&forking.own, thread->own_zone, &thread->own_unrecorded, thread->own_dropped);
}

/* Unmaps the parent's segment. Zeroes take its place, since a hot call in which a signal handler
 * forked may still read from there. */
static void release_inherited(void)
{
    static void *zeroes;
    static uint32_t zeroes_size;
    if (!inherited.segment)
        return;
    if (zeroes_size > 0 && zeroes != MAP_FAILED)
        munmap(zeroes, zeroes_size);
    zeroes_size = inherited.capacity;
    zeroes = mmap(inherited.segment, zeroes_size, PROT_READ,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
    prof_store(inherited.segment, NULL);
}

static bool has_inherited(void)
{
    return prof_load(inherited.segment) && pthread_equal(inherited.thread, pthread_self());
}

/* Only what is in use, so that a fork does not dirty pages for the rest. */
static void copy_stack(Stack *to, const Stack *from)
{
    memcpy(to, from, offsetof(Stack, calls) + from->depth * sizeof *from->calls);
    memcpy(to->skipped, from->skipped, from->skipped_count * sizeof *from->skipped);
}

void prof_forked_zones_after_fork_in_child(void)
{
    /* A daemon forks twice; what the first child has not used yet passes to the second. */
    if (has_inherited()) {
        munmap(prof_arena_base, prof_header()->capacity);
        return;
    }
    release_inherited();
    inherited.segment = prof_arena_base;
    inherited.capacity = prof_header()->capacity;
    inherited.thread = pthread_self();
    inherited.thread_name = prof_thread.given_name;
    inherited.fork_ticks = prof_clock_now();
    inherited.stacks.fiber = forking.fiber;
    copy_stack(&inherited.stacks.own, &forking.own);
    if (forking.fiber)
        copy_stack(&inherited.stacks.of_fiber, &forking.of_fiber);
    if (!prof_thread.track)
        release_inherited();
}

static const char *inherited_text(ProfRef ref)
{
    return ((const ProfSegText *)(inherited.segment + ref))->bytes;
}

const char *prof_forked_zones_thread_name(void)
{
    return has_inherited() && inherited.thread_name ? inherited_text(inherited.thread_name) : NULL;
}

static void inherit_stack(const Stack *stack)
{
    if (stack->depth > 0)
        prof_store(prof_header()->start_ticks, inherited.fork_ticks);
    for (unsigned i = stack->depth; i-- > 0;) {
        ProfOpenCall call = stack->calls[i];
        call.name = prof_name_intern_again(inherited_text(call.name));
        call.location = call.location ? prof_name_intern(inherited_text(call.location)) : 0;
        call.since = inherited.fork_ticks;
        if (prof_open_zones_reopen(&call) && prof_thread_is_in_fiber())
            prof_active_time_resume(prof_thread.zone, call.since, 0);
    }
    for (unsigned i = 0; i < stack->skipped_count && prof_skipped_make_room(); i++)
        prof_skipped_push(stack->skipped[i]);
    prof_thread.dropped = stack->dropped;
    prof_thread_unrecorded()->dropped_names = stack->dropped_names;
}

void prof_forked_zones_inherit(void)
{
    if (!has_inherited())
        return;
    inherit_stack(&inherited.stacks.own);
    prof_fibers_switch(inherited.stacks.fiber);
    if (prof_thread_is_in_fiber())
        inherit_stack(&inherited.stacks.of_fiber);
    release_inherited();
}
