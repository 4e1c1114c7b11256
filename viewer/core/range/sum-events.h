/* A range as the sum of the events in it. They have a time and, for commands, a wait. */
#pragma once

#include "core/base/job.h"
#include "core/history/history.h"
#include "snapshot/model/snapshot.h"

/* The calls that ended in the stretch, on the paths of `whole`. Those of a track that lacks events
 * there are not exact; `missing` says how many the gaps hold. NULL if the job is cancelled. */
ProfSnapshot *prof_tally_snapshot(const ProfSnapshot *whole, ProfHistory *history,
                                  ProfStretch stretch, ProfJob *job, uint64_t *missing);
