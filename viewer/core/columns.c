#include "core/columns.h"

#include "segment/ticks.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <math.h>

const char *prof_column_title(ProfColumn column)
{
    static const char *const titles[PROF_COLUMN_COUNT] = {
        N_("Name"), N_("Calls"), N_("Total"), N_("Self"),    N_("Share"), N_("Min"), N_("Mean"),
        N_("Max"),  N_("Wait"),  N_("GB/s"),  N_("Std Dev"), N_("p50"),   N_("p99"),
    };
    return _(titles[column]);
}

static double statistic(const ProfFigures *figures, ProfColumn column)
{
    switch (column) {
    case PROF_COLUMN_MIN:
        return (double)figures->min;
    case PROF_COLUMN_MEAN:
        return (double)prof_figures_mean(figures);
    case PROF_COLUMN_MAX:
        return (double)figures->max;
    case PROF_COLUMN_STDDEV:
        return (double)prof_figures_stddev(figures);
    case PROF_COLUMN_P50:
        return (double)prof_figures_percentile(figures, 50);
    case PROF_COLUMN_P99:
        return (double)prof_figures_percentile(figures, 99);
    default:
        return NAN;
    }
}

double prof_column_value(const ProfNode *node, ProfColumn column)
{
    gboolean is_span = node->kind == PROF_KIND_SPAN;
    switch (column) {
    case PROF_COLUMN_CALLS:
        return prof_node_has_calls(node) ? (double)node->figures.count : NAN;
    case PROF_COLUMN_TOTAL:
        return (double)node->time;
    case PROF_COLUMN_SELF:
        return prof_node_has_calls(node) && !is_span ? (double)node->self : NAN;
    case PROF_COLUMN_SHARE:
        return is_span ? NAN : prof_node_share(node);
    case PROF_COLUMN_WAIT:
        return prof_node_mean_wait(node);
    case PROF_COLUMN_THROUGHPUT:
        return prof_node_throughput(node);
    default:
        return node->figures.count > 0 ? statistic(&node->figures, column) : NAN;
    }
}

ProfLabel prof_column_text(const ProfNode *node, ProfColumn column)
{
    double value = prof_column_value(node, column);
    ProfLabel label = {""};
    if (isnan(value))
        return label;
    if (column == PROF_COLUMN_CALLS)
        label = prof_format_count(node->figures.count);
    else if (column == PROF_COLUMN_SHARE)
        g_snprintf(label.text, sizeof label.text, "%.1f%%", 100 * value);
    else if (column == PROF_COLUMN_THROUGHPUT)
        label = prof_format_throughput(value);
    else
        label = prof_format_duration(value);
    if (!node->figures.inexact)
        return label;

    ProfLabel marked = {"≈"};
    g_strlcat(marked.text, label.text, sizeof marked.text);
    return marked;
}

ProfLabel prof_format_count(uint64_t count)
{
    ProfLabel label;
    g_snprintf(label.text, sizeof label.text, "%'" PRIu64, count);
    return label;
}

ProfLabel prof_format_elapsed(uint64_t ns)
{
    guint64 seconds = ns / PROF_NS_PER_SECOND;
    guint minutes = (guint)(seconds / 60), hours = minutes / 60;
    ProfLabel label;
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
