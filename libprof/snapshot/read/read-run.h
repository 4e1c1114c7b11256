/* Reads a run's identity, state and losses from its segment's header. */
#pragma once

#include "snapshot/read/segment-view.h"

/* Fills in all but the losses. */
void prof_run_read(ProfRun *run, ProfSegmentView *view);

/* False if memory ran out. */
bool prof_run_read_losses(ProfRun *run, ProfSegmentView *view);

/* Whether some command has run, but could not be timed. */
bool prof_run_lacks_commands(const ProfSegmentView *view);
