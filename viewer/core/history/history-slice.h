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
    GPtrArray *chunks; /* row by row */
} ProfLaneExcerpt;

typedef struct {
    GArray *runs; /* ProfHistoryRun */
    GPtrArray *series;
    GArray *lanes;
    GPtrArray *kept; /* chunks of the latest and slowest calls that are in no row any more */
    uint64_t event_count;
} ProfExcerpt;

ProfExcerpt *prof_excerpt_copy(ProfHistory *history);

/* Takes the events and gaps away, which makes the history a buffer between two threads. */
ProfExcerpt *prof_excerpt_take(ProfHistory *history);

void prof_excerpt_free(ProfExcerpt *excerpt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfExcerpt, prof_excerpt_free)
