/* How one node's calls have changed over the run, from one checkpoint to the next. */
#pragma once

#include "core/range/timed-snapshot.h"

typedef struct {
    ProfStretch stretch;
    uint64_t count;
    double mean, p99; /* a counter has no p99: it is NaN */
} ProfTrendPoint;

/* ProfTrendPoint, oldest first, for the stretches in which it had calls. `node` is of a tree that
 * was made from `take`. A node of many paths makes this slow. */
GArray *prof_trend_measure(const ProfTake *take, const ProfNode *node);
