/* The intervals of a run in which all of its threads' waits are known. Elsewhere, the lack of a
 * wait does not show that a thread ran. */
#pragma once

#include "core/base/interval.h"
#include "segment/samples.h"

#define PROF_MAX_COVERED 8

/* Starts as zeroes. */
typedef struct {
    ProfSampleSource source;
    guint count;
    ProfInterval intervals[PROF_MAX_COVERED]; /* the newest, ascending and apart */
} ProfWaitCoverage;

/* Only what lies after the last interval is added, since a lane takes no earlier waits. */
void prof_wait_coverage_add(ProfWaitCoverage *coverage, ProfInterval interval);

gboolean prof_wait_coverage_includes(const ProfWaitCoverage *coverage, ProfInterval interval);
