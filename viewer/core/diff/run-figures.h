/* The figures that a diff compares, as one series had them in one run. */
#pragma once

#include "snapshot/model/tree.h"

#include <glib.h>

typedef enum {
    PROF_FIGURE_MEAN,
    PROF_FIGURE_TOTAL,
    PROF_FIGURE_CALLS,
    PROF_FIGURE_SELF,
    PROF_FIGURE_MAX,
    PROF_FIGURE_P50,
    PROF_FIGURE_P99,
    PROF_FIGURE_P999,
    PROF_FIGURE_OPEN, /* the time so far of calls that had not ended */
    PROF_FIGURE_TIME, /* the total of time, whatever the metric; only --min-time uses it */
    PROF_FIGURES,
} ProfDiffFigure;

#define PROF_FIGURE_BIT(name) (1U << PROF_FIGURE_##name)

/* The figures that add up over a run, and so are 0 in a run that lacks the series. */
#define PROF_SUMMED_FIGURES                                                    \
    (PROF_FIGURE_BIT(TOTAL) | PROF_FIGURE_BIT(CALLS) | PROF_FIGURE_BIT(SELF) | \
     PROF_FIGURE_BIT(OPEN) | PROF_FIGURE_BIT(TIME))

/* The figures that include calls that are still open. */
#define PROF_OPEN_FIGURES (PROF_FIGURE_BIT(SELF) | PROF_FIGURE_BIT(MAX) | PROF_FIGURE_BIT(OPEN))

/* As --stat spells it. */
const char *prof_figure_name(ProfDiffFigure figure);

/* `metric` (nullable) is one of the node's other metrics, to use in place of its time or, for a
 * counter, its values. NaN if the figure is unknown or does not apply. */
double prof_run_figure(const ProfNode *node, const ProfMetric *metric, ProfDiffFigure figure);

/* The figure's relative standard error, going by the spread of the calls. NaN if they are too few
 * to tell. */
double prof_run_figure_error(const ProfNode *node, const ProfMetric *metric, ProfDiffFigure figure);
