/* Turns one segment's nodes, ticks and events into a history's series, moments and calls. What
 * touches the history needs it locked. */
#pragma once

#include "core/history/history.h"
#include "snapshot/read/ring-reader.h"

typedef struct {
    ProfHistory *history;
    guint run_number;
    ProfSegmentView *view;
    uint64_t anchor_ticks, rate;
    ProfMoment anchor;
} ProfFiler;

/* `first_start` is the history's moment 0, in Unix ns. */
ProfFiler prof_filer_start(ProfHistory *history, guint run_number, ProfSegmentView *view,
                           const ProfRun *run, uint64_t first_start);

/* The program refines its rate. Each new one holds from `now` on, so no event moves. */
void prof_filer_set_rate(ProfFiler *filer, uint64_t rate, uint64_t now);

ProfMoment prof_filer_moment(const ProfFiler *filer, uint64_t ticks);
ProfStretch prof_filer_stretch(const ProfFiler *filer, const ProfSeries *series,
                               const ProfEvent *event);

/* Adds it if it is new. NULL if there is no such node. */
ProfSeries *prof_filer_series(ProfFiler *filer, ProfRef ref);

void prof_filer_add(ProfFiler *filer, ProfLane *lane, ProfSeries *series, const ProfEvent *event);

/* The same for a copy's next events, for as long as they are zones of the usual kind. */
void prof_filer_add_plain_zones(const ProfFiler *filer, ProfLane *lane, ProfRingCopy *copy);
