/* Reads a whole segment into a snapshot. */
#pragma once

#include "snapshot/model/parsed-path.h"
#include "snapshot/model/snapshot.h"
#include "snapshot/read/read-run.h"

/* Adds the segment's run, unless the snapshot has it already. What cannot be read is left out and
 * reported among the run's losses. Returns 0 or -ENOMEM. */
int prof_snapshot_add_segment(ProfSnapshot *snapshot, ProfSegmentView *view);

/* The same for a snapshot made with prof_snapshot_new_like(`earlier`), and given the same segments
 * in the same order. Only the histograms that have changed since are read. `earlier` is nullable.
 */
int prof_snapshot_add_segment_again(ProfSnapshot *snapshot, ProfSegmentView *view,
                                    const ProfSnapshot *earlier);

/* As prof_snapshot_add_segment(), but it need not read more than `only` and what is directly
 * inside. NULL is all. */
int prof_snapshot_add_part(ProfSnapshot *snapshot, ProfSegmentView *view,
                           const ProfParsedPath *only);
