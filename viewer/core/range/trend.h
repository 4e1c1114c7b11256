/* How one node's calls have changed over the run, from one checkpoint to the next. */
#pragma once

#include "core/range/timed-snapshot.h"

typedef struct {
    ProfInterval interval;
    uint64_t count;
    double mean, p99; /* a counter has no p99: it is NaN */
} ProfTrendPoint;

/* Returns (transfer full) (element-type ProfTrendPoint) a point for each interval in which `node`
 * had calls, oldest first. `node` is of a tree that was made from `timed`. This is slow for a node
 * that merges many paths. */
GArray *prof_trend_measure(const ProfTimedSnapshot *timed, const ProfNode *node);
