#pragma once

#include "snapshot/model/parsed-path.h"
#include "snapshot/model/snapshot.h"

/* Adds the segment's run, unless the snapshot has it already. What cannot be read is left out and
 * reported among the run's losses. Returns 0 or -ENOMEM. */
int prof_snapshot_add_segment(ProfSnapshot *snapshot, ProfSegmentView *view);

/* The same, but it need not read more than `only` and what is directly inside. NULL is all. */
int prof_snapshot_add_part(ProfSnapshot *snapshot, ProfSegmentView *view,
                           const ProfParsedPath *only);
