/* A checkpoint is a snapshot's running totals, packed small, to be subtracted from a later
 * snapshot. It never changes, and it shares the snapshot's histograms. */
#pragma once

#include "core/base/interval.h"
#include "snapshot/model/snapshot.h"

typedef struct {
    ProfTimestamp at;
    ProfSnapshot *runs; /* with no tracks */
    GArray *index;      /* an entry for each series, with its histogram */
    GBytes *packed;     /* the series' other figures */
    GBytes *samples;    /* see sample-totals.h */
    size_t bytes;       /* in all, as if it shared nothing */
} ProfCheckpoint;

ProfCheckpoint *prof_checkpoint_new(const ProfSnapshot *snapshot, ProfTimestamp at);
ProfCheckpoint *prof_checkpoint_ref(ProfCheckpoint *checkpoint);
void prof_checkpoint_unref(ProfCheckpoint *checkpoint);

/* Returns (transfer container) (element-type ProfRun) for each of the snapshot's runs, the same run
 * at the checkpoint; or NULL for a run that had not begun, or has been reset since. */
GPtrArray *prof_checkpoint_match_runs(const ProfCheckpoint *checkpoint,
                                      const ProfSnapshot *snapshot);

typedef struct {
    ProfFigures figures;
    ProfValues values;
} ProfTotals;

/* Returns (transfer full) what `node`, of a later snapshot, had at the checkpoint. `matched_runs`
 * is from prof_checkpoint_match_runs(). A NULL metric is time. */
ProfTotals prof_checkpoint_read(const ProfCheckpoint *checkpoint, const GPtrArray *matched_runs,
                                const ProfNode *node, const char *metric);

/* Returns (transfer full) (element-type ProfCheckpoint) a new list: `list` (nullable), and then
 * `newest`. To bound its size, the older checkpoints are spaced ever further apart. */
GPtrArray *prof_checkpoints_add(const GPtrArray *list, ProfCheckpoint *newest);

/* The size in bytes of all the checkpoints in `list` (nullable). */
size_t prof_checkpoints_measure(const GPtrArray *list);
