#include "record/plugin/lock-waits.h"

#include "record/plugin/own-metrics.h"
#include "record/run/run.h"
#include "record/store/clock.h"

/* A tally has two paths and two more names, so longer paths keep only their innermost zones. */
#define MAX_HOLDER_DEPTH 16
#define MAX_WAITER_DEPTH (PROF_MAX_DEPTH - MAX_HOLDER_DEPTH - 2)

ProfLockHolder prof_lock_waits_as_holder(void)
{
    if (!prof_run_has_started() || !prof_gate_enter_for_host())
        return (ProfLockHolder){0};
    ProfLockHolder holder = {prof_thread.track->shared.name, prof_ref_of(prof_thread.zone)};
    prof_gate_leave();
    return holder;
}

/* These two return NULL if there is no room, or `tally` is NULL. */
static ProfSegNode *below(const ProfSegNode *tally, ProfRef name)
{
    return prof_track_child(prof_thread.track, tally, PROF_KIND_LOCK, name);
}

static ProfSegNode *below_path(ProfSegNode *tally, const ProfSegNode *zone, unsigned max_depth)
{
    ProfRef path[PROF_MAX_DEPTH];
    unsigned depth = prof_zone_get_path(zone, path);
    for (unsigned i = depth > max_depth ? depth - max_depth : 0; i < depth; i++)
        tally = below(tally, prof_seg_node_name(prof_at(path[i])));
    return depth > 0 ? tally : below(tally, prof_name_intern(PROF_OUTSIDE_ZONES));
}

static ProfSegNode *obtain_tally(const ProfSegNode *waiter, ProfLockHolder holder)
{
    ProfSegNode *tally =
        below(below_path(prof_track_root(prof_thread.track), waiter, MAX_WAITER_DEPTH),
              prof_name_intern(PROF_LOCK_HELD_BY));
    if (holder.zone)
        return below_path(below(tally, holder.thread_name), prof_at(holder.zone), MAX_HOLDER_DEPTH);
    ProfRef unknown = prof_name_intern(PROF_LOCK_UNKNOWN);
    return below(below(tally, unknown), unknown);
}

void prof_lock_waits_count(uint64_t began, ProfLockHolder holder)
{
    static ProfOwnMetric lock_wait = {.name = PROF_METRIC_LOCK_WAIT, .unit = "ns"};
    if (!prof_run_has_started())
        return;
    uint64_t now = prof_clock_now();
    if (!prof_gate_enter_for_host())
        return;
    uint64_t ns = prof_clock_ns_since(began, now);
    const ProfSegNode *zone = prof_thread.zone;
    if (zone->kind == PROF_KIND_ZONE)
        prof_own_metric_add(prof_own_metric_node(&lock_wait, zone), began, ns);
    prof_own_metric_add(obtain_tally(zone, holder), began, ns);
    prof_gate_leave();
}
