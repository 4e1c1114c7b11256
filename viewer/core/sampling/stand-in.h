/* An empty segment for a sampled process that has made none, so that it is a run like any other. */
#pragma once

#include "core/live/run-samples.h"

typedef struct ProfStandIn ProfStandIn;

/* It only describes the process, while that may still be there to ask. `name` is its program's as
 * far as that is known, and `started` is by CLOCK_MONOTONIC_RAW. */
ProfStandIn *prof_stand_in_new(int pid, const char *name, uint64_t started);
void prof_stand_in_free(ProfStandIn *stand_in);

ProfRunId prof_stand_in_get_id(const ProfStandIn *stand_in);

/* Makes the segment, or leaves the mark of a process that could not record. Without an `ended` time
 * it is running, until this is called again with one. */
void prof_stand_in_write(ProfStandIn *stand_in, const char *folder, uint64_t ended);
