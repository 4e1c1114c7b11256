/* Reads a segment, the shared file that one process records into, into a snapshot. */
#pragma once

#include "snapshot/model/parsed-path.h"
#include "snapshot/model/snapshot.h"
#include "snapshot/read/read-run.h"

/* Adds the segment's run, unless the snapshot has it already. What cannot be read is left out and
 * reported among the run's losses. Returns 0 or -ENOMEM. */
int prof_snapshot_add_segment(ProfSnapshot *snapshot, ProfSegmentView *view);

/* Like prof_snapshot_add_segment(), but reads only the histograms that have changed since `earlier`
 * (nullable). `snapshot` must come from prof_snapshot_new_like(`earlier`), and be given the same
 * segments in the same order. */
int prof_snapshot_add_segment_again(ProfSnapshot *snapshot, ProfSegmentView *view,
                                    const ProfSnapshot *earlier);

/* Like prof_snapshot_add_segment(), but may skip everything except the path `only` and its
 * children. If `only` is NULL, it reads all. */
int prof_snapshot_add_part(ProfSnapshot *snapshot, ProfSegmentView *view,
                           const ProfParsedPath *only);
