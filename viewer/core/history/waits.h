/* Reads a lane's waits: the stretches in which its thread did not run. */
#pragma once

#include "core/history/calls.h"

typedef struct {
    int64_t ns[PROF_THREAD_STATES];
    gboolean is_estimate;
} ProfStateTimes;

/* How a call's time was spent. FALSE if it is no finished call of a thread's zone, if the waits of
 * that time are not all known, or if it is too short for them to resolve. It locks the history. */
gboolean prof_waits_split_call(ProfHistory *history, const ProfCall *call, ProfStateTimes *times);

/* PROF_SAMPLED_NEVER if no lane has waits, and PROF_SAMPLED_BY_TIMER if any are estimates. It locks
 * the history. */
ProfSampleSource prof_waits_get_source(ProfHistory *history);

/* The functions below need the lock held. */

/* Whatever no wait covers counts as running. */
ProfStateTimes prof_waits_measure(const ProfHistory *history, const ProfLane *lane,
                                  ProfInterval interval);

/* Returns (transfer full) (element-type ProfInterval) where all of the lane's waits are known. */
GArray *prof_waits_list_known(const ProfHistory *history, const ProfLane *lane);

/* The thread's state at a time. For a wait, which a sampler reports in parts, it also sets `whole`.
 */
ProfThreadState prof_waits_find(const ProfLane *lane, ProfTimestamp timestamp, ProfInterval *whole);
