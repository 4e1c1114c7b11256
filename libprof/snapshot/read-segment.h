#pragma once

#include "snapshot/snapshot.h"

/* Adds the segment's run, unless the snapshot has it already. What cannot be read is left out and
 * reported among the run's losses. Returns 0 or -ENOMEM. */
int prof_snapshot_add_segment(ProfSnapshot *snapshot, ProfSegmentView *view);
