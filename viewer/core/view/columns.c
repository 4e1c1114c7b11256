#include "core/view/columns.h"

#include "core/view/baseline-noise.h"

#include <glib/gi18n.h>
#include <math.h>

static const struct {
    const char *id;
    ProfStatistic statistic;
} columns[PROF_COLUMN_COUNT] = {
    [PROF_COLUMN_NAME] = {"name", PROF_STAT_COUNT},
    [PROF_COLUMN_CALLS_CHANGE] = {"calls-change", PROF_STAT_CALLS_CHANGE},
    [PROF_COLUMN_MEAN_CHANGE] = {"mean-change", PROF_STAT_MEAN_CHANGE},
    [PROF_COLUMN_TOTAL_CHANGE] = {"total-change", PROF_STAT_TOTAL_CHANGE},
    [PROF_COLUMN_P99_CHANGE] = {"p99-change", PROF_STAT_P99_CHANGE},
    [PROF_COLUMN_BASELINE_MEAN] = {"baseline-mean", PROF_STAT_BASELINE_MEAN},
    [PROF_COLUMN_CALLS] = {"calls", PROF_STAT_CALLS},
    [PROF_COLUMN_TOTAL] = {"total", PROF_STAT_TOTAL},
    [PROF_COLUMN_SELF] = {"self", PROF_STAT_SELF},
    [PROF_COLUMN_CPU] = {"cpu", PROF_STAT_CPU},
    [PROF_COLUMN_SHARE] = {"share", PROF_STAT_SHARE},
    [PROF_COLUMN_SAMPLES] = {"samples", PROF_STAT_SAMPLES},
    [PROF_COLUMN_RUNNING] = {"running", PROF_STAT_RUNNING},
    [PROF_COLUMN_RUNNABLE] = {"runnable", PROF_STAT_RUNNABLE},
    [PROF_COLUMN_BLOCKED] = {"blocked", PROF_STAT_BLOCKED},
    [PROF_COLUMN_THREADS] = {"threads", PROF_STAT_THREADS},
    [PROF_COLUMN_IMBALANCE] = {"imbalance", PROF_STAT_IMBALANCE},
    [PROF_COLUMN_SLOWEST_RANK] = {"slowest-rank", PROF_STAT_SLOWEST_RANK},
    [PROF_COLUMN_PER_ITEM] = {"per-item", PROF_STAT_PER_ITEM},
    [PROF_COLUMN_MIN] = {"min", PROF_STAT_MIN},
    [PROF_COLUMN_MEAN] = {"mean", PROF_STAT_MEAN},
    [PROF_COLUMN_MAX] = {"max", PROF_STAT_MAX},
    [PROF_COLUMN_WAIT] = {"wait", PROF_STAT_WAIT},
    [PROF_COLUMN_THROUGHPUT] = {"throughput", PROF_STAT_THROUGHPUT},
    [PROF_COLUMN_STDDEV] = {"stddev", PROF_STAT_STDDEV},
    [PROF_COLUMN_P50] = {"p50", PROF_STAT_P50},
    [PROF_COLUMN_P99] = {"p99", PROF_STAT_P99},
    [PROF_COLUMN_P999] = {"p999", PROF_STAT_P999},
    [PROF_COLUMN_FIRST] = {"first", PROF_STAT_FIRST},
};

const char *prof_column_title(ProfColumn column)
{
    return column == PROF_COLUMN_NAME ? _("Name")
                                      : _(prof_statistic_title(columns[column].statistic));
}

const char *prof_column_id(ProfColumn column)
{
    return columns[column].id;
}

ProfStatistic prof_column_statistic(ProfColumn column)
{
    return columns[column].statistic;
}

double prof_column_value(const ProfNode *node, ProfColumn column)
{
    return column == PROF_COLUMN_NAME ? NAN : prof_statistic(node, columns[column].statistic);
}

ProfShortText prof_column_text(const ProfNode *node, ProfColumn column)
{
    return column == PROF_COLUMN_NAME ? (ProfShortText){""}
                                      : prof_figure_text(node, columns[column].statistic);
}

static const char *qualifier_of(const ProfFigures *figures, ProfStatistic statistic)
{
    if (statistic == PROF_STAT_OVERHEAD)
        return "≥";
    if (figures->inexact ||
        (statistic == PROF_STAT_TRIMMED_MEAN && !prof_figures_are_exact(figures)))
        return "≈";
    if (statistic == PROF_STAT_MIN && figures->rough_min)
        return "≥";
    return statistic == PROF_STAT_MAX && figures->rough_max ? "≤" : "";
}

static ProfShortText qualify(ProfShortText figure, const ProfFigures *figures,
                             ProfStatistic statistic)
{
    ProfShortText qualified;
    g_snprintf(qualified.text, sizeof qualified.text, "%s%s", qualifier_of(figures, statistic),
               figure.text);
    return qualified;
}

ProfShortText prof_figure_text(const ProfNode *node, ProfStatistic statistic)
{
    ProfShortText figure = prof_statistic_text(node, statistic);
    if (!*figure.text || *figure.text == '?' || statistic == PROF_STAT_SLOWEST_RANK ||
        statistic == PROF_STAT_THREADS)
        return figure;
    if (statistic == PROF_STAT_CALLS || statistic == PROF_STAT_SAMPLES)
        figure = prof_format_count(node->figures->count);
    if (!prof_statistic_is_estimate(node, statistic))
        figure = qualify(figure, node->figures, statistic);
    ProfShortText text = figure;
    if (prof_baseline_is_within_noise(node, statistic))
        g_snprintf(text.text, sizeof text.text, "(%s)", figure.text);
    return text;
}

ProfShortText prof_metric_figure_text(const ProfMetric *metric, ProfStatistic statistic)
{
    double value = (double)prof_series_statistic(&metric->figures, NULL, statistic);
    if (isnan(value))
        return (ProfShortText){"?"};
    return qualify(prof_format_amount(value, prof_scale_of(metric->unit)), &metric->figures,
                   statistic);
}
