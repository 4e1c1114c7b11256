/* A snapshot that any thread may hold, and the interval of time that it covers. */
#pragma once

#include "core/range/checkpoint.h"

typedef struct {
    ProfSnapshot *snapshot;
    ProfInterval covers;
    gboolean has_ended;     /* every run, and any launched command, had ended before it was read */
    GPtrArray *checkpoints; /* (nullable) (element-type ProfCheckpoint) so far, oldest first */
    /* If it was summed from events, how many were missing. The run's losses are no substitute,
     * since a file can bring in more of the same cause. */
    uint64_t missing_events;
} ProfTimedSnapshot;

/* In these three, `snapshot` is (transfer full). */
ProfTimedSnapshot *prof_timed_snapshot_new(ProfSnapshot *snapshot, ProfInterval covers);

/* For a snapshot that was read from files. It has no checkpoints. */
ProfTimedSnapshot *prof_timed_snapshot_new_saved(ProfSnapshot *snapshot);

/* For a snapshot of live runs, from their start or last reset. It carries on the checkpoints of
 * `previous` (nullable), and adds one if that is due. */
ProfTimedSnapshot *prof_timed_snapshot_new_whole(ProfSnapshot *snapshot, gboolean has_ended,
                                                 const ProfTimedSnapshot *previous);

ProfTimedSnapshot *prof_timed_snapshot_ref(ProfTimedSnapshot *timed);
void prof_timed_snapshot_unref(ProfTimedSnapshot *timed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfTimedSnapshot, prof_timed_snapshot_unref)

/* Returns (transfer full) what came after `checkpoint` (nullable), or else all of `whole`. */
ProfTimedSnapshot *prof_timed_snapshot_since(ProfTimedSnapshot *whole,
                                             const ProfCheckpoint *checkpoint);

/* Returns (transfer none) the checkpoint that is nearest to `seconds` before the snapshot's end;
 * NULL if the start is nearer. */
const ProfCheckpoint *prof_timed_snapshot_look_back(const ProfTimedSnapshot *timed, guint seconds);
