/* The metric active_time: a fiber's zone without the stretches in which the fiber was suspended.
 * All but the first function need the thread's gate to be busy: see thread.h. */
#pragma once

#include "segment/layout.h"

/* For a new run. */
void prof_active_time_start(void);

/* The zone's open call begins or resumes at `now`, after being active for `ticks`. */
void prof_active_time_resume(const ProfSegNode *zone, uint64_t now, uint64_t ticks);

/* For how many ticks it has been active. */
uint64_t prof_active_time_so_far(const ProfSegNode *zone, uint64_t now);

void prof_active_time_end(const ProfSegNode *zone, uint64_t now);
