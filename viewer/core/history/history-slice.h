/* A copy of what a history holds at one time, for a writer to go through without the lock. It
 * points to the history's series, rows and names, so the history must outlast it. */
#pragma once

#include "core/history/history.h"

typedef struct {
    const ProfLane *lane;
    const char *label;
    ProfRingPlace ring;
    GArray *gaps;            /* (element-type ProfGap) of every cause */
    GArray *open_zones;      /* (element-type ProfOpenZone) */
    GPtrArray *blocks;       /* (element-type ProfEventBlock) row by row */
    GPtrArray *waits;        /* (element-type ProfEventBlock) */
    GArray *discarded_waits; /* (element-type ProfGap) */
} ProfLaneSlice;

typedef struct {
    GArray *runs;      /* (element-type ProfHistoryRun) */
    GPtrArray *series; /* (element-type ProfSeries) */
    GArray *lanes;     /* (element-type ProfLaneSlice) */
    GPtrArray *kept;   /* (element-type ProfEventBlock) latest and slowest calls that no row has */
    uint64_t event_count;
    gboolean has_waits; /* which are not counted as events */
} ProfHistorySlice;

ProfHistorySlice *prof_history_slice_copy(ProfHistory *history);

/* Moves the events and gaps out of the history, which so serves as a buffer between two threads. */
ProfHistorySlice *prof_history_slice_steal(ProfHistory *history);

void prof_history_slice_free(ProfHistorySlice *slice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfHistorySlice, prof_history_slice_free)
