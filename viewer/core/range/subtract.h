/* Works out the figures of a time range as the difference between two snapshots, which holds at any
 * rate of events. Counts, totals and histograms subtract exactly. A min or max is exact if it was
 * set in the range; otherwise it is the bound that the histogram gives, and is marked as rough. */
#pragma once

#include "core/range/checkpoint.h"

/* The result is (transfer full): see prof_figures_clear(). */
ProfFigures prof_subtract_figures(const ProfFigures *after, const ProfFigures *before);

/* Subtracts a counter's values. `figures` gets the resulting count, and which extremes are
 * rough. */
ProfValues prof_subtract_values(const ProfValues *after, const ProfValues *before,
                                ProfFigures *figures);

/* Returns (transfer full) what came after the checkpoint. A run that has been reset since is
 * included whole. */
ProfSnapshot *prof_subtract_snapshot(const ProfSnapshot *after, const ProfCheckpoint *before);
