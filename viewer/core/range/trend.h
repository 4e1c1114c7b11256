/* How one node's calls have changed over the run, from one checkpoint to the next. */
#pragma once

#include "core/range/timed-snapshot.h"

typedef struct {
    ProfInterval interval;
    uint64_t count;
    double mean, p99; /* a counter has no p99: it is NaN */
} ProfTrendPoint;

/* ProfTrendPoint, oldest first, for the intervals in which it had calls. `node` is of a tree that
 * was made from `timed`. A node of many paths makes this slow. */
GArray *prof_trend_measure(const ProfTimedSnapshot *timed, const ProfNode *node);
