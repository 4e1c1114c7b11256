/* Combines the runs of many snapshots into one snapshot, and tells which runs it already has. */
#pragma once

#include "snapshot/model/snapshot.h"

#include <gio/gio.h>

typedef struct ProfSnapshotMerger ProfSnapshotMerger;

/* With `merges_runs`, tracks of the same program, kind and name are summed, so that memory grows
 * with the number of distinct paths rather than of runs. */
ProfSnapshotMerger *prof_snapshot_merger_new(gboolean merges_runs);
void prof_snapshot_merger_free(ProfSnapshotMerger *merger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfSnapshotMerger, prof_snapshot_merger_free)

gboolean prof_snapshot_merger_has_run(const ProfSnapshotMerger *merger, const ProfRun *run);
guint prof_snapshot_merger_count_runs(const ProfSnapshotMerger *merger);

/* Returns (nullable) the first run that was added. */
const ProfRun *prof_snapshot_merger_get_first_run(const ProfSnapshotMerger *merger);

/* `part` is (transfer full). `is_wanted` has a flag for each of its runs. The wanted ones are
 * added, and numbered on from prof_snapshot_merger_count_runs(). */
gboolean prof_snapshot_merger_add(ProfSnapshotMerger *merger, ProfSnapshot *part,
                                  const guint8 *is_wanted, GError **error);

/* Whether the runs of one MPI rank were merged with another rank's between them. The imbalance
 * between ranks is then wrong, and the inputs must be loaded again without `merges_runs`. */
gboolean prof_snapshot_merger_has_scattered_rank(const ProfSnapshotMerger *merger);

/* The lowest rank below the highest that no run has, or -1. */
int prof_snapshot_merger_find_missing_rank(const ProfSnapshotMerger *merger);

/* Returns (transfer full) the result. The merger can then only be freed. */
ProfSnapshot *prof_snapshot_merger_finish(ProfSnapshotMerger *merger);
