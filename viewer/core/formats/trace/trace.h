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

/* All slices must be of one history, with no event in two of them. `job` is (nullable). */
void prof_trace_add(ProfTrace *trace, const ProfHistorySlice *slice, ProfJob *job);

/* Writes the open zones, names and losses. `trace` is (transfer full), `last` is the last slice
 * added, and `snapshot` must have the same runs as the history. */
ProfTraceCounts prof_trace_end(ProfTrace *trace, const ProfHistorySlice *last,
                               const ProfSnapshot *snapshot);
