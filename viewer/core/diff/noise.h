/* How far a figure can move between two sets of runs by chance alone. docs/gate.md has the rule. */
#pragma once

#include <glib.h>

#define PROF_FALSE_ALARMS 0.01 /* the chance of any false alarm, over all series together */

/* For sorting, in ascending order. */
int prof_compare_doubles(gconstpointer a, gconstpointer b);

/* One figure of one series, summarised over the runs of one side of a comparison. */
typedef struct {
    guint runs;
    double mean, squares; /* `squares` is the sum of squared distances from the mean */

    /* Used when each side has a single run: the figure's relative standard error within that run,
     * or NaN, and the number of calls. */
    double error_within, calls;
} ProfRunStats;

/* Summarises the lowest `kept` of `count` ascending figures. For the squares, the rest count as the
 * highest one kept, which makes up for the spread that leaving them out hides (Yuen, 1974). */
ProfRunStats prof_run_stats_of(const double *figures, guint count, guint kept);

#define PROF_MAX_FREEDOM 200 /* past it, Student's t hardly changes */

typedef struct {
    double chance;                      /* of a false alarm, for each series */
    double quantiles[PROF_MAX_FREEDOM]; /* a cache, by degrees of freedom; 0 until needed */
} ProfNoise;

ProfNoise prof_noise_for(guint series_count);

/* Returns the relative noise: 0.1 means that a ratio up to 1.1, either way, may be chance. NaN if
 * there is too little data to tell. */
double prof_noise_between(ProfNoise *noise, const ProfRunStats *base, const ProfRunStats *new);

/* The noise as a relative change in the direction of `change`: a ratio of 2 either way is a rise of
 * 1, but a fall of 0.5. */
double prof_noise_towards(double noise, double change);
