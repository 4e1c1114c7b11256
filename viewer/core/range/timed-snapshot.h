/* A snapshot that any thread may hold, and the interval of time that it covers. */
#pragma once

#include "core/range/checkpoint.h"

typedef struct {
    ProfSnapshot *snapshot;
    ProfInterval covers;
    gboolean has_ended;      /* every run, and any launched command, before it was taken */
    GPtrArray *checkpoints;  /* up to its own time, oldest first; or NULL */
    uint64_t missing_events; /* if summed from events; a file can add to the losses that say so */
} ProfTimedSnapshot;

/* Takes the snapshot. */
ProfTimedSnapshot *prof_timed_snapshot_new(ProfSnapshot *snapshot, ProfInterval covers);

/* The same, for what was read from files, which have no checkpoints. */
ProfTimedSnapshot *prof_timed_snapshot_new_saved(ProfSnapshot *snapshot);

/* The same, for all of its runs. `previous`, which may be NULL, hands on its checkpoints. */
ProfTimedSnapshot *prof_timed_snapshot_new_whole(ProfSnapshot *snapshot, gboolean has_ended,
                                                 const ProfTimedSnapshot *previous);

ProfTimedSnapshot *prof_timed_snapshot_ref(ProfTimedSnapshot *timed);
void prof_timed_snapshot_unref(ProfTimedSnapshot *timed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfTimedSnapshot, prof_timed_snapshot_unref)

/* What came after the checkpoint. A NULL one is the start. */
ProfTimedSnapshot *prof_timed_snapshot_since(ProfTimedSnapshot *whole,
                                             const ProfCheckpoint *checkpoint);

/* The checkpoint that is nearest to so long ago, or NULL if the start is. */
const ProfCheckpoint *prof_timed_snapshot_look_back(const ProfTimedSnapshot *timed, guint seconds);
