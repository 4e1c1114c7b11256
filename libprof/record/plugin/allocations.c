#include "record/plugin/allocations.h"

#include "record/plugin/device-api.h"
#include "record/plugin/own-metrics.h"
#include "record/run/run.h"
#include "record/store/clock.h"
#include "segment/buckets.h"

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define HOT static inline __attribute__((always_inline))
#define NOINLINE static __attribute__((noinline))

HOT ProfRef *link_of(const ProfSegNode *zone)
{
    return likely(zone->kind == PROF_KIND_ZONE) ? &prof_node_tail(zone)->allocated
                                                : &prof_thread.track->heap;
}

/* These two return NULL if there is no room. */
static ProfSegNode *obtain_tally(const ProfSegNode *root)
{
    ProfSegNode *tally = prof_track_child(prof_thread.track, root, PROF_KIND_HEAP,
                                          prof_name_intern(PROF_OUTSIDE_ZONES));
    /* It lacks what the thread allocated before it had a track. */
    if (tally)
        prof_node_set_flag(tally, PROF_NODE_IS_INEXACT);
    return tally;
}

static ProfSegNode *obtain_node(const ProfSegNode *zone)
{
    static ProfOwnMetric allocated = {.name = PROF_METRIC_ALLOCATED, .unit = "B"};
    ProfRef *link = link_of(zone);
    if (*link)
        return prof_at(*link);
    ProfSegNode *node = zone->kind == PROF_KIND_ZONE
                            ? prof_own_metric_node(&allocated, zone)
                            : obtain_tally(prof_track_root(prof_thread.track));
    *link = node ? prof_ref_of(node) : 0;
    return node;
}

NOINLINE void *count_slowly(void *memory, size_t bytes)
{
    if (prof_gate_enter_for_host()) {
        prof_own_metric_add(obtain_node(prof_thread.zone), prof_clock_now(), bytes);
        prof_gate_leave();
    }
    return memory;
}

/* The gate must be busy. It calls nothing, and so leaves to the slow path whatever is rare: a
 * reset, a new minimum or maximum, a new row of the histogram, and a sum that carries. */
HOT bool add_quickly(const ProfSegNode *zone, size_t bytes)
{
    const ProfTrack *track = prof_thread.track;
    char *base = prof_arena_base;
    /* After a signal handler's fork there is no track. */
    if (unlikely(!track || track->cursor.epoch != prof_load(((ProfSegHeader *)base)->epoch)))
        return false;
    ProfRef ref = *link_of(zone);
    ProfSegNode *node = (ProfSegNode *)(base + ref);
    if (unlikely(!ref || bytes < node->min || bytes > node->max || bytes > UINT32_MAX))
        return false;
    size_t index = prof_bucket_row(bytes, PROF_PRECISION_ZONE);
    ProfRef row = node->rows[index];
    if (unlikely(!(row & PROF_ROW_IS_NARROW)))
        return false;
    uint32_t *bucket = (uint32_t *)(base + row - PROF_ROW_IS_NARROW) + (bytes >> index), count;
    uint64_t squares;
    if (unlikely(__builtin_add_overflow(*bucket, 1U, &count) ||
                 __builtin_add_overflow(node->squares_low, bytes * bytes, &squares)))
        return false;

    prof_store(*bucket, count);
    /* As prof_totals_begin_change() and its end, without the second's wait for the first's store.
     */
    uint64_t sequence = node->sequence;
    prof_store(node->sequence, sequence + 1);
    prof_fence_before_overwrite();
    prof_increase(node->total, bytes);
    prof_store(node->squares_low, squares);
    prof_publish(node->sequence, sequence + 2);
    return true;
}

/* `zone` is the thread's open gate. */
HOT void *count_in(ProfSegNode *zone, void *memory, size_t bytes)
{
    prof_thread.gate = PROF_GATE_BUSY_HERE;
    prof_fence_for_signals();
    bool is_counted = add_quickly(zone, bytes);
    prof_fence_for_signals();
    prof_thread.gate = zone;
    return likely(is_counted) ? memory : count_slowly(memory, bytes);
}

/* ThreadSanitizer allocates on a new thread before instrumented code can run there. */
#define RUNS_BEFORE_TSAN __attribute__((no_sanitize("thread")))

RUNS_BEFORE_TSAN NOINLINE void *check_and_count(void *memory, size_t bytes, const void *caller,
                                                ProfJoinFunc join)
{
    if (!prof_thread.track)
        return prof_thread.is_ending ? memory : join(memory, bytes, caller);
    if (prof_is_in_own_work || prof_plugins_have_code(caller) || prof_is_paused())
        return memory;
    ProfSegNode *zone = prof_thread.gate;
    return prof_gate_is_open(zone) && prof_run_has_started() ? count_in(zone, memory, bytes)
                                                             : count_slowly(memory, bytes);
}

RUNS_BEFORE_TSAN void *prof_allocations_count(void *memory, size_t bytes, const void *caller,
                                              ProfJoinFunc join)
{
    ProfSegNode *zone = prof_thread.gate;
    if (unlikely((uintptr_t)zone >= prof_load(prof_hot_path.begin_limit) || prof_is_in_own_work ||
                 prof_load(prof_collectors)))
        return check_and_count(memory, bytes, caller, join);
    return count_in(zone, memory, bytes);
}
