/* For the metrics that the preloaded libraries count in the innermost zone alone. */
#pragma once

#include "record/store/losses.h"
#include "record/store/names.h"
#include "record/thread/own-work.h"
#include "record/tracks/series.h"
#include "record/zones/gate.h"

/* A busy gate is no loss here: what comes back in is nearly always libprof's own call of libc. */
#define prof_gate_enter_for_host()                                   \
    (!prof_gate_is_busy(prof_thread.gate) && !prof_is_in_own_work && \
     prof_gate_enter_unless_paused())

typedef struct {
    const char *name, *unit;
    uint64_t key; /* caches the name for this run */
} ProfOwnMetric;

/* The zone's node for the metric. NULL if there is no room. */
static inline ProfSegNode *prof_own_metric_node(ProfOwnMetric *metric, const ProfSegNode *zone)
{
    uint64_t key = prof_acquire(metric->key);
    if (!prof_name_key_is_current(key) || !(ProfRef)key) {
        uint64_t added = prof_name_key(prof_name_add_described(metric->name, metric->unit));
        /* Threads that race here must agree, or a zone would get two nodes. */
        if (prof_swap_if(metric->key, key, added))
            key = added;
    }
    return (ProfRef)key ? prof_track_series(prof_thread.track, prof_at(zone->parent),
                                            prof_metric_key(zone, (ProfRef)key))
                        : NULL;
}

/* A NULL node is a loss. */
static inline void prof_own_metric_add(ProfSegNode *node, uint64_t at, uint64_t value)
{
    if (node)
        prof_series_add_value(node, at, value);
    else
        prof_count_loss(PROF_LOSS_MEMORY, 0);
}
