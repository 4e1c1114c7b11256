/* A snapshot's running totals, packed small, for a later snapshot to subtract. It never changes,
 * and it shares the snapshot's histograms. */
#pragma once

#include "core/base/interval.h"
#include "snapshot/model/snapshot.h"

typedef struct {
    ProfTimestamp at;
    ProfSnapshot *runs; /* with no tracks */
    GArray *index;      /* an entry for each series, with its histogram */
    GBytes *packed;     /* their other figures */
    size_t bytes;       /* in all, as if it shared nothing */
} ProfCheckpoint;

ProfCheckpoint *prof_checkpoint_new(const ProfSnapshot *snapshot, ProfTimestamp at);
ProfCheckpoint *prof_checkpoint_ref(ProfCheckpoint *checkpoint);
void prof_checkpoint_unref(ProfCheckpoint *checkpoint);

/* For each of the snapshot's runs, the same run at the checkpoint. That is NULL if it had not
 * begun, or has been reset since. */
GPtrArray *prof_checkpoint_match_runs(const ProfCheckpoint *checkpoint,
                                      const ProfSnapshot *snapshot);

typedef struct {
    ProfFigures figures;
    ProfValues values;
} ProfTotals;

/* What a later node had then, in the runs that match. A NULL metric is time. The caller clears
 * the figures. */
ProfTotals prof_checkpoint_read(const ProfCheckpoint *checkpoint, const GPtrArray *matched_runs,
                                const ProfNode *node, const char *metric);

/* A new list: `list`, which may be NULL, and then `newest`. To bound its size, the older ones are
 * spaced ever further apart. */
GPtrArray *prof_checkpoints_add(const GPtrArray *list, ProfCheckpoint *newest);

/* Their bytes. `list` is nullable. */
size_t prof_checkpoints_measure(const GPtrArray *list);
