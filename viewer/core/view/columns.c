#include "core/view/columns.h"

#include "segment/ticks.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <math.h>

static const struct {
    const char *id;
    ProfStatistic statistic;
} columns[PROF_COLUMN_COUNT] = {
    [PROF_COLUMN_NAME] = {"name", PROF_STAT_COUNT},
    [PROF_COLUMN_MEAN_CHANGE] = {"mean-change", PROF_STAT_MEAN_CHANGE},
    [PROF_COLUMN_P99_CHANGE] = {"p99-change", PROF_STAT_P99_CHANGE},
    [PROF_COLUMN_BASELINE_MEAN] = {"baseline-mean", PROF_STAT_BASELINE_MEAN},
    [PROF_COLUMN_CALLS] = {"calls", PROF_STAT_CALLS},
    [PROF_COLUMN_TOTAL] = {"total", PROF_STAT_TOTAL},
    [PROF_COLUMN_SELF] = {"self", PROF_STAT_SELF},
    [PROF_COLUMN_CPU] = {"cpu", PROF_STAT_CPU},
    [PROF_COLUMN_SHARE] = {"share", PROF_STAT_SHARE},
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
    if (!*figure.text || *figure.text == '?' || statistic == PROF_STAT_SLOWEST_RANK)
        return figure;
    if (statistic == PROF_STAT_CALLS)
        figure = prof_format_count(node->figures->count);
    return qualify(figure, node->figures, statistic);
}

ProfShortText prof_metric_figure_text(const ProfMetric *metric, ProfStatistic statistic)
{
    double value = (double)prof_series_statistic(&metric->figures, NULL, statistic);
    if (isnan(value))
        return (ProfShortText){"?"};
    return qualify(prof_format_amount(value, prof_scale_of(metric->unit)), &metric->figures,
                   statistic);
}

ProfShortText prof_format_timestamp(int64_t ns, int decimals)
{
    uint64_t size = ns < 0 ? -(uint64_t)ns : (uint64_t)ns, minutes = size / 60000000000;
    uint64_t step = (uint64_t)pow(10, 9 - decimals), whole_steps = size % 60000000000 / step;
    double seconds = (double)(whole_steps * step) / 1e9;
    const char *sign = ns < 0 ? "−" : "";
    int width = decimals > 0 ? decimals + 3 : 2;
    ProfShortText label;
    if (minutes < 60)
        g_snprintf(label.text, sizeof label.text, "%s%" PRIu64 ":%0*.*f", sign, minutes, width,
                   decimals, seconds);
    else
        g_snprintf(label.text, sizeof label.text, "%s%" PRIu64 ":%02" PRIu64 ":%0*.*f", sign,
                   minutes / 60, minutes % 60, width, decimals, seconds);
    return label;
}

ProfShortText prof_format_count(uint64_t count)
{
    ProfShortText label;
    g_snprintf(label.text, sizeof label.text, "%'" PRIu64, count);
    return label;
}

ProfShortText prof_format_elapsed(uint64_t ns)
{
    guint64 seconds = ns / PROF_NS_PER_SECOND;
    guint minutes = (guint)(seconds / 60), hours = minutes / 60;
    ProfShortText label;
    if (seconds == 0)
        label = prof_format_duration((double)ns);
    else if (minutes == 0)
        g_snprintf(label.text, sizeof label.text, _("%u s"), (guint)seconds);
    else if (hours == 0)
        g_snprintf(label.text, sizeof label.text, _("%u min %u s"), minutes, (guint)(seconds % 60));
    else if (hours < 24)
        g_snprintf(label.text, sizeof label.text, _("%u h %u min"), hours, minutes % 60);
    else
        g_snprintf(label.text, sizeof label.text, _("%u d %u h"), hours / 24, hours % 24);
    return label;
}
