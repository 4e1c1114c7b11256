/* For the metrics that libprof counts in the innermost zone alone. */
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
ProfSegNode *prof_own_metric_node(ProfOwnMetric *metric, const ProfSegNode *zone);

/* A NULL node is a loss. */
static inline void prof_own_metric_add(ProfSegNode *node, uint64_t at, uint64_t value)
{
    if (node)
        prof_series_add_value(node, at, value);
    else
        prof_count_loss(PROF_LOSS_MEMORY, 0);
}
