#include "core/diff/run-figures.h"

#include "snapshot/analysis/statistic.h"
#include "snapshot/model/thread-states.h"

#include <math.h>

#define BUCKET_WIDTH 0.01 /* relative to its values */

const char *prof_figure_name(ProfDiffFigure figure)
{
    static const char *const names[PROF_FIGURES] = {"mean", "total", "count", "self", "max",
                                                    "p50",  "p99",   "p999",  "open", "time"};
    return names[figure];
}

/* How much time one observation of a thread stands for, where its states are estimates. */
#define STATE_LOOK_PERIOD_NS 10e6

static const ProfFigures *figures_of(const ProfNode *node, const ProfMetric *metric)
{
    return metric ? &metric->figures : node->figures;
}

static double statistic_of(const ProfNode *node, const ProfMetric *metric, ProfStatistic statistic)
{
    return metric ? (double)prof_series_statistic(&metric->figures, NULL, statistic)
                  : prof_statistic(node, statistic);
}

static double self_of(const ProfNode *node, const ProfMetric *metric)
{
    ProfU128 self;
    if (prof_node_self_of(node, metric, &self))
        return (double)self;
    if (node->kind == PROF_KIND_COUNTER || !prof_metric_nests(prof_metric_kind(metric)))
        return NAN;
    /* Nothing is inside a span or a command. */
    return (double)(figures_of(node, metric)->total + figures_of(node, metric)->open);
}

/* One of the open calls has lasted at least as long as their mean. */
static double max_of(const ProfNode *node, const ProfMetric *metric)
{
    const ProfFigures *figures = figures_of(node, metric);
    double open = figures->open_calls ? (double)figures->open / figures->open_calls : -INFINITY;
    double finished = figures->count ? statistic_of(node, metric, PROF_STAT_MAX) : open;
    return open > finished ? open : finished;
}

double prof_run_figure(const ProfNode *node, const ProfMetric *metric, ProfDiffFigure figure)
{
    const ProfFigures *figures = figures_of(node, metric);
    gboolean is_counter = node->kind == PROF_KIND_COUNTER;
    /* A state's time is of all the zone's calls, whether or not a sample met them. */
    gboolean is_state = prof_metric_kind(metric) == PROF_METRIC_KIND_STATE;
    double calls =
        (double)(is_state ? node->figures->count + node->figures->open_calls : figures->count);
    switch (figure) {
    case PROF_FIGURE_MEAN:
        return is_state ? (double)figures->total / fmax(calls, 1)
                        : statistic_of(node, metric, PROF_STAT_MEAN);
    case PROF_FIGURE_TOTAL:
        return is_counter ? prof_statistic(node, PROF_STAT_TOTAL) : (double)figures->total;
    case PROF_FIGURE_CALLS:
        return calls;
    case PROF_FIGURE_SELF:
        return self_of(node, metric);
    case PROF_FIGURE_MAX:
        return max_of(node, metric);
    case PROF_FIGURE_P50:
        return statistic_of(node, metric, PROF_STAT_P50);
    case PROF_FIGURE_P99:
        return statistic_of(node, metric, PROF_STAT_P99);
    case PROF_FIGURE_P999:
        return statistic_of(node, metric, PROF_STAT_P999);
    case PROF_FIGURE_OPEN:
        return (double)figures->open;
    default:
        return (double)node->figures->total;
    }
}

/* Estimated from the histogram if an imported file has no standard deviation. */
static double stddev_of(const ProfNode *node, const ProfMetric *metric)
{
    const ProfFigures *figures = figures_of(node, metric);
    double spread = statistic_of(node, metric, PROF_STAT_STDDEV),
           mean = statistic_of(node, metric, PROF_STAT_MEAN), squares = 0;
    if (!isnan(spread) || !figures->buckets)
        return spread;
    PROF_FOR_EACH_BUCKET (each, figures->buckets)
        squares += (double)each.bucket.count *
                   pow(((double)each.bucket.low + (double)each.bucket.high) / 2 - mean, 2);
    return sqrt(squares / (double)figures->count);
}

typedef struct {
    double low, high;
    gboolean reaches_max;
} Bounds;

/* The values at the lowest and highest rank on which a quantile could equally have fallen. */
static Bounds bounds_of(const ProfFigures *figures, double quantile)
{
    double calls = (double)prof_bucket_list_sum(figures->buckets), rank = calls * quantile,
           margin = 2 * sqrt(calls * quantile * (1 - quantile)) + 1;
    return (Bounds){(double)prof_figures_at_rank(figures, (uint64_t)MAX(rank - margin, 1)),
                    (double)prof_figures_at_rank(figures, (uint64_t)MIN(rank + margin, 0x1p63)),
                    rank + margin > calls};
}

static double error_of_percentile(const ProfNode *node, const ProfMetric *metric,
                                  ProfDiffFigure figure)
{
    Bounds bounds = bounds_of(figures_of(node, metric), figure == PROF_FIGURE_P50 ? 0.5 : 0.99);
    double value = prof_run_figure(node, metric, figure);
    /* With few calls the percentile is the max, which may lie anywhere in the tail. */
    double spread = bounds.reaches_max ? stddev_of(node, metric) : (bounds.high - bounds.low) / 4;
    return value > 0 ? hypot(spread / value, BUCKET_WIDTH) : 0;
}

/* The max and the p999 rest on a few calls, so they could as well have been halfway down to where
 * the bulk of the calls ends. */
static double error_of_tail(const ProfNode *node, const ProfMetric *metric, ProfDiffFigure figure)
{
    const ProfFigures *figures = figures_of(node, metric);
    Bounds bounds = {statistic_of(node, metric, PROF_STAT_MEAN),
                     statistic_of(node, metric, PROF_STAT_MAX), TRUE};
    if (figure == PROF_FIGURE_P999)
        bounds = bounds_of(figures, 0.999);
    else if (figures->buckets)
        bounds.low = bounds_of(figures, 0.99).low;
    return bounds.high != 0 ? hypot((bounds.high - bounds.low) / bounds.high / 2, BUCKET_WIDTH) : 0;
}

/* The spread of a state's time is not recorded, so that of the zone's calls stands in. */
static double error_of_state(const ProfNode *node, const ProfMetric *metric)
{
    double calls = (double)node->figures->count, total = fmax((double)metric->figures.total, 1);
    double spread = calls < 2 ? NAN : stddev_of(node, NULL) * calls / total / sqrt(calls - 1);
    double chance = sqrt(STATE_LOOK_PERIOD_NS / total);
    return !metric->figures.inexact ? spread : isnan(spread) ? chance : hypot(spread, chance);
}

double prof_run_figure_error(const ProfNode *node, const ProfMetric *metric, ProfDiffFigure figure)
{
    double calls = (double)figures_of(node, metric)->count,
           value = prof_run_figure(node, metric, figure);
    /* Samples fall at random, so their number varies by its square root. */
    if (prof_kind_is_sampled(node->kind))
        return 1 / sqrt(fmax(calls, 1));
    /* The peak of a device's memory is no sample of anything. */
    if (figure == PROF_FIGURE_CALLS || (node->kind == PROF_KIND_USAGE && figure == PROF_FIGURE_MAX))
        return 0;
    if (prof_metric_kind(metric) == PROF_METRIC_KIND_STATE && !isnan(value))
        return error_of_state(node, metric);
    if (calls < 2 || figure == PROF_FIGURE_OPEN || isnan(value))
        return NAN;
    if (figure == PROF_FIGURE_P50 || figure == PROF_FIGURE_P99)
        return error_of_percentile(node, metric, figure);
    if (figure == PROF_FIGURE_MAX || figure == PROF_FIGURE_P999)
        return error_of_tail(node, metric, figure);
    /* The spread of a call's self time is not recorded, so that of the whole call stands in. */
    double per_call = figure == PROF_FIGURE_SELF ? value / calls
                                                 : fabs(statistic_of(node, metric, PROF_STAT_MEAN));
    return per_call > 0 ? stddev_of(node, metric) / per_call / sqrt(calls - 1) : 0;
}
