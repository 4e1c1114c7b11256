#include "core/columns.h"

#include "segment/ticks.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <math.h>

static const ProfStatistic statistics[PROF_COLUMN_COUNT] = {
    [PROF_COLUMN_CALLS] = PROF_STAT_CALLS,
    [PROF_COLUMN_TOTAL] = PROF_STAT_TOTAL,
    [PROF_COLUMN_SELF] = PROF_STAT_SELF,
    [PROF_COLUMN_CPU] = PROF_STAT_CPU,
    [PROF_COLUMN_SHARE] = PROF_STAT_SHARE,
    [PROF_COLUMN_PER_ITEM] = PROF_STAT_PER_ITEM,
    [PROF_COLUMN_MIN] = PROF_STAT_MIN,
    [PROF_COLUMN_MEAN] = PROF_STAT_MEAN,
    [PROF_COLUMN_MAX] = PROF_STAT_MAX,
    [PROF_COLUMN_WAIT] = PROF_STAT_WAIT,
    [PROF_COLUMN_THROUGHPUT] = PROF_STAT_THROUGHPUT,
    [PROF_COLUMN_STDDEV] = PROF_STAT_STDDEV,
    [PROF_COLUMN_P50] = PROF_STAT_P50,
    [PROF_COLUMN_P99] = PROF_STAT_P99,
};

const char *prof_figure_title(ProfStatistic statistic)
{
    static const char *const titles[PROF_STAT_COUNT] = {
        [PROF_STAT_CALLS] = N_("Calls"),
        [PROF_STAT_TOTAL] = N_("Total"),
        [PROF_STAT_SELF] = N_("Self"),
        [PROF_STAT_SHARE] = N_("Share"),
        [PROF_STAT_SHARE_OF_PARENT] = N_("Of Parent"),
        [PROF_STAT_MIN] = N_("Min"),
        [PROF_STAT_MEAN] = N_("Mean"),
        [PROF_STAT_TRIMMED_MEAN] = N_("Trimmed Mean"),
        [PROF_STAT_MAX] = N_("Max"),
        [PROF_STAT_STDDEV] = N_("Std Dev"),
        [PROF_STAT_P50] = N_("p50"),
        [PROF_STAT_P99] = N_("p99"),
        [PROF_STAT_LAST] = N_("Last"),
        [PROF_STAT_CPU] = N_("CPU"),
        [PROF_STAT_ITEMS] = N_("Items"),
        [PROF_STAT_PER_ITEM] = N_("Per Item"),
        [PROF_STAT_WAIT] = N_("Wait"),
        [PROF_STAT_THROUGHPUT] = N_("GB/s"),
    };
    return _(titles[statistic]);
}

const char *prof_count_title(const ProfNode *node)
{
    if (node->kind == PROF_KIND_COUNTER)
        return _("Values");
    return prof_node_is_per_iteration(node) ? _("Sums") : prof_figure_title(PROF_STAT_CALLS);
}

const char *prof_column_title(ProfColumn column)
{
    return column == PROF_COLUMN_NAME ? _("Name") : prof_figure_title(statistics[column]);
}

double prof_column_value(const ProfNode *node, ProfColumn column)
{
    return column == PROF_COLUMN_NAME ? NAN : prof_statistic(node, statistics[column]);
}

ProfLabel prof_column_text(const ProfNode *node, ProfColumn column)
{
    return column == PROF_COLUMN_NAME ? (ProfLabel){""}
                                      : prof_figure_text(node, statistics[column]);
}

ProfLabel prof_figure_text(const ProfNode *node, ProfStatistic statistic)
{
    ProfLabel label = prof_statistic_text(node, statistic);
    if (*label.text && statistic == PROF_STAT_CALLS)
        label = prof_format_count(node->figures.count);
    if (!*label.text || !node->figures.inexact)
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
