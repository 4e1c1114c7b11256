/* Sums, for each node, the calls that are open in suspended fibers. */
#pragma once

#include "snapshot/model/figures.h"
#include "snapshot/read/segment-view.h"

/* Starts as zeroes. */
typedef struct {
    void *sums;
} ProfSuspendedCalls;

/* False if memory ran out. */
bool prof_suspended_calls_read(ProfSuspendedCalls *calls, ProfSegmentView *view,
                               const ProfRun *run);
void prof_suspended_calls_clear(ProfSuspendedCalls *calls);

/* Adds the node's calls to the open ones in `figures`. */
void prof_suspended_calls_add(const ProfSuspendedCalls *calls, ProfRef node, ProfFigures *figures);
