#include "record/thread/active-time.h"

#include "record/store/clock.h"
#include "record/store/losses.h"
#include "record/store/names.h"
#include "record/thread/thread.h"
#include "record/tracks/series.h"

static ProfRef active_time;

void prof_active_time_start(void)
{
    active_time = prof_name_add_described(PROF_METRIC_ACTIVE_TIME, "ns");
}

/* The metric's node holds when the call would have begun, had it never been suspended. */
void prof_active_time_resume(const ProfSegNode *zone, uint64_t now, uint64_t ticks)
{
    ProfSegNode *node = prof_track_series(prof_thread.track, prof_at(zone->parent),
                                          prof_metric_key(zone, active_time));
    if (node)
        prof_store(node->open_since, now - ticks);
    else
        prof_count_loss(PROF_LOSS_MEMORY, 0);
}

static ProfSegNode *find_node(const ProfSegNode *zone)
{
    return prof_track_find(prof_thread.track, zone->parent, prof_metric_key(zone, active_time));
}

/* A reset moves the zone's begin. */
static uint64_t began_at(const ProfSegNode *node, const ProfSegNode *zone)
{
    return node->open_since > zone->open_since ? node->open_since : zone->open_since;
}

uint64_t prof_active_time_so_far(const ProfSegNode *zone, uint64_t now)
{
    const ProfSegNode *node = find_node(zone);
    return node && now > began_at(node, zone) ? now - began_at(node, zone) : 0;
}

void prof_active_time_end(const ProfSegNode *zone, uint64_t now)
{
    ProfSegNode *node = find_node(zone);
    if (node)
        prof_series_add_metric(prof_thread.track, node, zone,
                               prof_ns_between(began_at(node, zone), now, prof_clock_rate()));
}
