/* A range as the difference between two snapshots, which holds at any rate of events.
 *
 * Counts, totals and histograms subtract exactly. A min or max is exact if it was set in the
 * range; otherwise it is the bound that the histogram gives, and is marked as rough. */
#pragma once

#include "core/range/checkpoint.h"

/* The caller clears the result. */
ProfFigures prof_subtract_figures(const ProfFigures *after, const ProfFigures *before);

/* `figures` gets their count, and which extremes are rough. */
ProfValues prof_subtract_values(const ProfValues *after, const ProfValues *before,
                                ProfFigures *figures);

/* A run that has been reset since is taken whole. */
ProfSnapshot *prof_subtract_snapshot(const ProfSnapshot *after, const ProfCheckpoint *before);
