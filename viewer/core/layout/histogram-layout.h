/* Turns the buckets of a node's figures into a histogram's bars and axes. Calls far outside the
 * bulk are summed into one bar at either end, so that an outlier cannot flatten the shape. Every
 * bar is a whole number of buckets, so its count is exact. */
#pragma once

#include "snapshot/model/figures.h"
#include "snapshot/text/units.h"

#include <glib.h>

#define PROF_HISTOGRAM_MAX_BARS 128
#define PROF_HISTOGRAM_MAX_TICKS 16

typedef struct {
    double value;
    ProfShortText label;
} ProfTick;

typedef struct {
    ProfScale scale;
    gboolean logarithmic; /* both axes */
    double from, to;      /* the durations at the two ends of the axis */
    double top;           /* the count at the top */

    ProfBucket bars[PROF_HISTOGRAM_MAX_BARS]; /* ascending; empty ones hold only baseline calls */
    guint bar_count;
    ProfBucket below, above; /* the outliers; `count` is 0 if there are none */

    /* The baseline's count for each bar number, scaled to the same total number of calls. */
    double baseline[PROF_HISTOGRAM_MAX_BARS + 2];

    const char *unit; /* (nullable) of the duration ticks; NULL if each label has its own */
    ProfTick duration_ticks[PROF_HISTOGRAM_MAX_TICKS], count_ticks[PROF_HISTOGRAM_MAX_TICKS];
    guint duration_tick_count, count_tick_count;
} ProfHistogramLayout;

/* `figures` and `baseline` (nullable) each need at least one bucket. `bars` and `ticks` are how
 * many there is room for. Calls that span decades get logarithmic axes in any case. */
void prof_histogram_lay_out(ProfHistogramLayout *layout, const ProfFigures *figures,
                            const ProfFigures *baseline, ProfScale scale, gboolean logarithmic,
                            guint bars, guint ticks);

/* Bars are numbered from 0, which is `below`, to the last, which is `above`. Any may be empty. */
const ProfBucket *prof_histogram_bar(const ProfHistogramLayout *layout, guint number);

static inline guint prof_histogram_count_bars(const ProfHistogramLayout *layout)
{
    return layout->bar_count + 2;
}

/* How many of a bar's calls belong to `part`, a subset of the figures such as one variant's. */
uint64_t prof_histogram_count_in(const ProfFigures *part, const ProfBucket *bar);

/* Positions from 0 to 1 along each axis. A duration that is off the axis falls outside that
 * range. */
double prof_histogram_x(const ProfHistogramLayout *layout, double ns);
double prof_histogram_y(const ProfHistogramLayout *layout, double count);
