#include "snapshot/read/read-fibers.h"

#include "base/atomics.h"
#include "segment/ticks.h"

#include <search.h>
#include <stdlib.h>

typedef struct {
    ProfRef node;
    uint32_t count;
    ProfU128 ns;
} Sum;

static int compare_sums(const void *a, const void *b)
{
    ProfRef first = ((const Sum *)a)->node, second = ((const Sum *)b)->node;
    return (first > second) - (first < second);
}

static Sum *find(const ProfSuspendedCalls *calls, ProfRef node)
{
    Sum **found = calls->sums ? tfind(&(Sum){.node = node}, &calls->sums, compare_sums) : NULL;
    return found ? *found : NULL;
}

static bool add_call(ProfSuspendedCalls *calls, const ProfRun *run,
                     const ProfSegSuspendedCall *call)
{
    ProfRef node = prof_load(call->node);
    Sum *sum = find(calls, node);
    if (!sum) {
        if (!(sum = calloc(1, sizeof *sum)))
            return false;
        sum->node = node;
        if (!tsearch(sum, &calls->sums, compare_sums)) {
            free(sum);
            return false;
        }
    }
    uint64_t since = prof_load(call->since);
    sum->count++;
    sum->ns += prof_ns_between(since > run->from_ticks ? since : run->from_ticks, run->end_ticks,
                               run->tick_rate);
    return true;
}

bool prof_suspended_calls_read(ProfSuspendedCalls *calls, ProfSegmentView *view, const ProfRun *run)
{
    ProfRef ref = prof_acquire(prof_segment_view_header(view)->first_fiber);
    /* The list has no order, so only its length shows a cycle. */
    for (uint64_t bytes_read = 0; ref && bytes_read <= view->size;) {
        const ProfSegFiber *fiber = prof_segment_view_at(view, ref, sizeof *fiber, PROF_CACHE_LINE);
        uint32_t count = fiber ? prof_acquire(fiber->call_count) : 0;
        uint64_t size = sizeof *fiber + (uint64_t)count * sizeof *fiber->calls;
        if (!fiber || !prof_segment_view_at(view, ref, size, 1))
            break;
        for (uint32_t i = 0; i < count; i++)
            if (!add_call(calls, run, &fiber->calls[i]))
                return false;
        bytes_read += size;
        ref = prof_load(fiber->next);
    }
    return true;
}

void prof_suspended_calls_clear(ProfSuspendedCalls *calls)
{
    tdestroy(calls->sums, free);
    calls->sums = NULL;
}

void prof_suspended_calls_add(const ProfSuspendedCalls *calls, ProfRef node, ProfFigures *figures)
{
    const Sum *sum = find(calls, node);
    if (sum) {
        figures->open_calls += sum->count;
        figures->open += sum->ns;
    }
}
