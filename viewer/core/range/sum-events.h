/* A range as the sum of the events in it. They have a time and, for commands, a wait. */
#pragma once

#include "core/base/job.h"
#include "core/history/history.h"
#include "snapshot/model/snapshot.h"

/* The calls that ended in the interval, on the paths of `whole`. Those of a track that lacks events
 * there are not exact; `missing` says how many the gaps hold. NULL if the job is cancelled. */
ProfSnapshot *prof_sum_events(const ProfSnapshot *whole, ProfHistory *history,
                              ProfInterval interval, ProfJob *job, uint64_t *missing);
