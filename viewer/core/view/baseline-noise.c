#include "core/view/baseline-noise.h"

#include "core/diff/verdict.h"
#include "snapshot/model/thread-states.h"

#include <math.h>

static ProfRunStats as_single_run(const ProfNode *node, ProfDiffFigure figure)
{
    return (ProfRunStats){.runs = 1,
                          .error_within = prof_run_figure_error(node, NULL, figure),
                          .calls = (double)node->figures->count};
}

gboolean prof_baseline_is_within_noise(const ProfNode *node, ProfStatistic change)
{
    /* Kept between calls, since it caches the quantiles. */
    static _Thread_local ProfNoise noise = {.chance = PROF_FALSE_ALARMS};
    double rise = change >= PROF_STAT_MEAN_CHANGE ? prof_statistic(node, change) : NAN;
    if (isnan(rise) || rise == 0 || change == PROF_STAT_CALLS_CHANGE)
        return FALSE;
    ProfDiffFigure figure = change == PROF_STAT_P99_CHANGE ? PROF_FIGURE_P99 : PROF_FIGURE_MEAN;
    ProfRunStats base = as_single_run(prof_node_baseline(node), figure),
                 new = as_single_run(node, figure);
    return fabs(rise) <= prof_noise_towards(prof_noise_between(&noise, &base, &new), rise);
}

ProfStatistic prof_baseline_main_change(const ProfNode *node, gboolean compares_totals)
{
    if (prof_series_is_sum(node, NULL) && compares_totals)
        return PROF_STAT_TOTAL_CHANGE;
    double total = prof_statistic(node, PROF_STAT_TOTAL_CHANGE),
           mean = prof_statistic(node, PROF_STAT_MEAN_CHANGE);
    gboolean total_leads = compares_totals && fabs(total) > PROF_NOTABLE_CHANGE &&
                           fabs(prof_statistic(node, PROF_STAT_CALLS_CHANGE)) > 0 &&
                           !prof_baseline_is_within_noise(node, PROF_STAT_TOTAL_CHANGE);
    gboolean mean_agrees = total * mean > 0 && fabs(mean) > PROF_NOTABLE_CHANGE;
    return total_leads && !mean_agrees ? PROF_STAT_TOTAL_CHANGE : PROF_STAT_MEAN_CHANGE;
}
