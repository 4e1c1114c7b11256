/* Adds up the time of a row's events by their series, to name a box of merged calls. */
#pragma once

#include "core/history/history.h"

#define PROF_TOTALS_ROOM 32

/* Starts as zeroes. Series whose numbers are a multiple of PROF_TOTALS_ROOM apart contend for one
 * place, which the one with most of their time keeps. All of this needs the history's lock. */
typedef struct {
    ProfSeriesTotal places[PROF_TOTALS_ROOM];
    uint32_t used; /* a bit for each place */
    double sum;
} ProfSeriesTotals;

/* Adds the events from `first` up to, but not including, `end`. A long run of them counts as its
 * share of the whole block, whose totals are kept, so that the cost does not grow with the events.
 */
void prof_series_totals_add(ProfSeriesTotals *self, ProfEventBlock *block, guint first, guint end);

/* Returns (transfer none) the largest series of the name with the most time, and starts afresh.
 * Something must have been added. */
const ProfSeries *prof_series_totals_take_largest(ProfSeriesTotals *self,
                                                  const ProfHistory *history);
