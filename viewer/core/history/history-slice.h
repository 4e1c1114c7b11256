/* What a history holds at one moment, for a writer to go through without the lock. It points to the
 * history's series, rows and names, whose identities never change. */
#pragma once

#include "core/history/history.h"

typedef struct {
    const ProfLane *lane;
    const char *label;
    ProfRingPlace ring;
    GArray *gaps; /* of every cause */
    GArray *open_zones;
    GPtrArray *blocks; /* row by row */
} ProfLaneSlice;

typedef struct {
    GArray *runs; /* ProfHistoryRun */
    GPtrArray *series;
    GArray *lanes;
    GPtrArray *kept; /* blocks of the latest and slowest calls that are in no row any more */
    uint64_t event_count;
} ProfHistorySlice;

ProfHistorySlice *prof_history_slice_copy(ProfHistory *history);

/* Takes the events and gaps away, which makes the history a buffer between two threads. */
ProfHistorySlice *prof_history_slice_steal(ProfHistory *history);

void prof_history_slice_free(ProfHistorySlice *slice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfHistorySlice, prof_history_slice_free)
