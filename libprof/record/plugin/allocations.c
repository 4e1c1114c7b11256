#include "record/plugin/allocations.h"

#include "record/plugin/device-api.h"
#include "record/plugin/own-metrics.h"
#include "record/run/run.h"
#include "record/store/clock.h"
#include "record/tracks/histogram.h"
#include "record/tracks/totals.h"

static inline ProfRef *link_of(const ProfSegNode *zone)
{
    return zone->kind == PROF_KIND_ZONE ? &prof_node_tail(zone)->allocated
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

static __attribute__((noinline)) bool count_slowly(size_t bytes)
{
    if (!prof_thread.track)
        return prof_thread.is_ending; /* it has given its track back for good */
    if (prof_gate_enter_for_host()) {
        prof_own_metric_add(obtain_node(prof_thread.zone), prof_clock_now(), bytes);
        prof_gate_leave();
    }
    return true;
}

/* The gate must be busy. It leaves to the slow path whatever needs the clock, the segment's memory
 * or catching up: a new minimum or maximum, a new row of the histogram, and a reset. */
static inline bool count_quickly(const ProfSegNode *zone, size_t bytes)
{
    const ProfTrack *track = prof_thread.track;
    if (!prof_run_has_started() || !track || prof_is_paused() ||
        track->cursor.epoch != prof_load(prof_header()->epoch))
        return false;
    char *base = prof_arena_base;
    ProfRef ref = *link_of(zone);
    ProfSegNode *node = (ProfSegNode *)(base + ref);
    /* The last limit keeps the square to 64 bits. */
    if (!ref || bytes < node->min || bytes > node->max || bytes > UINT32_MAX ||
        !node->rows[prof_bucket_row(bytes, PROF_PRECISION_ZONE)])
        return false;
    prof_histogram_add_inline(base, node, bytes, PROF_PRECISION_ZONE);
    prof_totals_add_next(node, 0, bytes);
    return true;
}

bool prof_allocations_count(size_t bytes, const void *caller)
{
    if (prof_is_in_own_work || prof_plugins_have_code(caller))
        return true;
    ProfSegNode *zone = prof_thread.gate;
    if (!prof_gate_is_open(zone))
        return count_slowly(bytes);
    prof_thread.gate = PROF_GATE_BUSY_HERE;
    prof_fence_for_signals();
    bool is_counted = count_quickly(zone, bytes);
    prof_fence_for_signals();
    prof_thread.gate = zone;
    return is_counted || count_slowly(bytes);
}
