/* How far a figure can move between two sets of runs by chance alone. docs/gate.md has the rule. */
#pragma once

#include <glib.h>

/* One figure of one series, on one side. */
typedef struct {
    guint runs;
    double mean, squares; /* over the runs; the squares are of the distances from the mean */

    /* Of a single run: the figure's standard error as a part of it, or NaN; and its calls. */
    double error_within, calls;
} ProfRunStats;

/* Of the lowest `kept` of `count` ascending figures. For the squares the rest count as the highest
 * that is kept, which makes up for the spread that leaving them out hides (Yuen, 1974). */
ProfRunStats prof_run_stats_of(const double *figures, guint count, guint kept);

#define PROF_MAX_FREEDOM 200 /* past it, Student's t hardly changes */

typedef struct {
    double chance; /* of a false alarm, for each series */
    double quantiles[PROF_MAX_FREEDOM];
} ProfNoise;

ProfNoise prof_noise_for(guint series_count);

/* 0.1 means that a ratio up to 1.1, either way, is noise. NaN if nothing tells. */
double prof_noise_between(ProfNoise *noise, const ProfRunStats *base, const ProfRunStats *new);
