/* Works out the figures of a time range by adding up the history's events in it. Events have only a
 * time and, for commands, a wait and bytes, so the result has no other metric. Of the tallies, it
 * has devices' usage and call sites. */
#pragma once

#include "core/base/job.h"
#include "core/history/history.h"
#include "snapshot/model/snapshot.h"

/* Returns (transfer full) the calls that ended in the interval, on the paths of `whole`; NULL if
 * `job` (nullable) is cancelled. The figures of a track that lacks events there are not exact.
 * `missing` gets the number of events that are in gaps, or on paths that `whole` lacks. */
ProfSnapshot *prof_sum_events(const ProfSnapshot *whole, ProfHistory *history,
                              ProfInterval interval, ProfJob *job, uint64_t *missing);
