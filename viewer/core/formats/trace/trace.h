/* Chrome's trace JSON, for Perfetto and speedscope. It is written piece by piece, in memory that
 * does not grow with the events. */
#pragma once

#include "core/base/job.h"
#include "core/history/history-slice.h"

#include <stdio.h>

typedef struct ProfTrace ProfTrace;

typedef struct {
    uint64_t events, missed;
} ProfTraceCounts;

ProfTrace *prof_trace_begin(FILE *out);

/* The slices are of one history, and no event is in two. `job` may be NULL. */
void prof_trace_add(ProfTrace *trace, const ProfHistorySlice *slice, ProfJob *job);

/* Adds the open zones, names and losses, and frees the trace. The snapshot has the history's runs.
 */
ProfTraceCounts prof_trace_end(ProfTrace *trace, const ProfHistorySlice *last,
                               const ProfSnapshot *snapshot);
