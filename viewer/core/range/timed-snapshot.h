/* A snapshot that any thread may hold, and the stretch of time that it covers. */
#pragma once

#include "core/history/lane.h"
#include "core/range/checkpoint.h"

typedef struct {
    ProfSnapshot *snapshot;
    ProfStretch covers;
    gboolean has_ended;      /* every run, and any launched command, before it was taken */
    GPtrArray *checkpoints;  /* up to its own time, oldest first; or NULL */
    uint64_t missing_events; /* if summed from events; a file can add to the losses that say so */
} ProfTake;

/* Takes the snapshot. */
ProfTake *prof_take_new(ProfSnapshot *snapshot, ProfStretch covers);

/* The same, for what was read from files, which have no checkpoints. */
ProfTake *prof_take_new_saved(ProfSnapshot *snapshot);

/* The same, for all of its runs. `previous`, which may be NULL, hands on its checkpoints. */
ProfTake *prof_take_new_whole(ProfSnapshot *snapshot, gboolean has_ended, const ProfTake *previous);
ProfTake *prof_take_read(ProfSegmentView *const *views, guint count, gboolean has_ended,
                         const ProfTake *previous);

ProfTake *prof_take_ref(ProfTake *take);
void prof_take_unref(ProfTake *take);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfTake, prof_take_unref)

/* What came after the checkpoint. A NULL one is the start. */
ProfTake *prof_take_since(ProfTake *whole, const ProfCheckpoint *checkpoint);

/* The checkpoint that is nearest to so long ago, or NULL if the start is. */
const ProfCheckpoint *prof_take_look_back(const ProfTake *take, guint seconds);
