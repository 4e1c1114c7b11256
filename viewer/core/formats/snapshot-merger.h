/* Puts the runs of many snapshots into one. A run that comes twice counts once. */
#pragma once

#include "snapshot/model/snapshot.h"

#include <gio/gio.h>

typedef struct ProfSnapshotMerger ProfSnapshotMerger;

/* Folded, its size follows the number of distinct paths rather than that of the runs. */
ProfSnapshotMerger *prof_snapshot_merger_new(gboolean merges_runs);
void prof_snapshot_merger_free(ProfSnapshotMerger *merger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfSnapshotMerger, prof_snapshot_merger_free)

gboolean prof_snapshot_merger_has_run(const ProfSnapshotMerger *merger, const ProfRun *run);
guint prof_snapshot_merger_count_runs(const ProfSnapshotMerger *merger);

/* NULL until it has one. */
const ProfRun *prof_snapshot_merger_get_first_run(const ProfSnapshotMerger *merger);

/* Takes `part`. `is_wanted` has a place for each of its runs; those wanted are numbered on from the
 * count so far. */
gboolean prof_snapshot_merger_add(ProfSnapshotMerger *merger, ProfSnapshot *part,
                                  const guint8 *is_wanted, GError **error);

/* It has folded a rank's runs with another's between them, so its imbalance is wrong. */
gboolean prof_snapshot_merger_has_scattered_rank(const ProfSnapshotMerger *merger);

/* The lowest rank below the highest that no run has, or -1. */
int prof_snapshot_merger_find_missing_rank(const ProfSnapshotMerger *merger);

ProfSnapshot *prof_snapshot_merger_finish(ProfSnapshotMerger *merger);
