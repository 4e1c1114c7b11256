#include "cli/report-flags.h"

#include "cli/findings.h"
#include "core/base/input-errors.h"
#include "core/base/node-patterns.h"
#include "core/base/out-of-memory.h"
#include "snapshot/analysis/merge.h"
#include "snapshot/analysis/metrics.h"
#include "snapshot/analysis/variant-labels.h"

#define TERMINAL_LINES 100
#define SORT_NAMES \
    "total, self, calls, mean, min, max, stddev, p50, p90, p99, p999, first, cpu, samples or name"

void prof_report_flags_add(ProfReportFlags *flags, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"all", 0, 0, G_OPTION_ARG_NONE, &flags->shows_all,
         "Print every row and column on a terminal too", NULL},
        {"top", 0, 0, G_OPTION_ARG_STRING, &flags->top, "Only the N largest rows of each table",
         "N"},
        {"depth", 0, 0, G_OPTION_ARG_STRING, &flags->depth, "Only the first N levels of a tree",
         "N"},
        {"min-share", 0, 0, G_OPTION_ARG_STRING, &flags->min_share,
         "Only rows with at least this share of their table", "PERCENT"},
        {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->patterns,
         "Only the paths or names that match; may be repeated", "GLOB"},
        {"sort", 0, 0, G_OPTION_ARG_STRING, &flags->sort, "By " SORT_NAMES, "FIGURE"},
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &flags->metric,
         "Tables of this metric, such as cpu_time, in place of time", "NAME"},
        {"threads-apart", 0, 0, G_OPTION_ARG_NONE, &flags->has_threads_apart,
         "A table for each thread, not for each name of threads", NULL},
        {"no-fold", 0, 0, G_OPTION_ARG_NONE, &flags->keeps_recursion,
         "A row for each level of a recursion", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

void prof_report_flags_clear(ProfReportFlags *flags)
{
    g_free(flags->top);
    g_free(flags->depth);
    g_free(flags->min_share);
    g_free(flags->sort);
    g_free(flags->metric);
    g_strfreev(flags->patterns);
}

static gboolean parse_count(const char *flag, const char *text, unsigned *count, GError **error)
{
    guint64 number = 0;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT, &number, NULL))
        return prof_set_invalid_data(error, "%s needs a whole number from 1 up, not “%s”", flag,
                                     text);
    *count = (unsigned)number;
    return TRUE;
}

static gboolean parse_share(const char *text, double *share, GError **error)
{
    if (!text)
        return TRUE;
    char *end;
    *share = g_ascii_strtod(text, &end) / 100;
    return (end > text && (!*end || g_str_equal(end + (*end == ' '), "%")) && *share >= 0 &&
            *share <= 1) ||
           prof_set_invalid_data(
               error, "--min-share needs a percentage from 0 to 100, such as 0.5, not “%s”", text);
}

static gboolean parse_sort(const char *text, ProfReportOptions *options, GError **error)
{
    static const struct {
        const char *name;
        ProfStatistic statistic;
    } figures[] = {
        {"total", PROF_STAT_TOTAL},     {"share", PROF_STAT_TOTAL}, {"self", PROF_STAT_SELF},
        {"calls", PROF_STAT_CALLS},     {"count", PROF_STAT_CALLS}, {"mean", PROF_STAT_MEAN},
        {"min", PROF_STAT_MIN},         {"max", PROF_STAT_MAX},     {"stddev", PROF_STAT_STDDEV},
        {"p50", PROF_STAT_P50},         {"p90", PROF_STAT_P90},     {"p99", PROF_STAT_P99},
        {"p999", PROF_STAT_P999},       {"first", PROF_STAT_FIRST}, {"cpu", PROF_STAT_CPU},
        {"samples", PROF_STAT_SAMPLES}, {"name", PROF_SORT_BY_NAME}};
    for (size_t i = 0; text && i < G_N_ELEMENTS(figures); i++) {
        if (g_ascii_strcasecmp(text, figures[i].name) == 0) {
            options->is_sorted = true;
            options->sort = figures[i].statistic;
        }
    }
    return !text || options->is_sorted ||
           prof_set_invalid_data(error, "--sort has no figure “%s”. Choose " SORT_NAMES, text);
}

static gboolean matches(const ProfReportFlags *flags, const ProfNode *node, const char *pattern)
{
    return flags->keeps_recursion ? prof_node_matches(node, pattern)
                                  : prof_node_matches_folded(node, pattern);
}

static bool matches_any(const ProfNode *node, void *data)
{
    const ProfReportFlags *flags = data;
    for (GStrv pattern = flags->patterns; *pattern; pattern++)
        if (matches(flags, node, *pattern))
            return true;
    return false;
}

gboolean prof_report_flags_check(ProfReportFlags *flags, gboolean has_report, GError **error)
{
    ProfReportOptions *options = &flags->options;
    *options = (ProfReportOptions){
        .write_findings = prof_findings_write_first,
        .has_threads_apart = flags->has_threads_apart,
        .keeps_recursion = flags->keeps_recursion,
        .metric = g_strcmp0(flags->metric, PROF_METRIC_TIME) == 0 ? NULL : flags->metric,
        .height = flags->shows_all ? 0 : TERMINAL_LINES,
        .is_wanted = flags->patterns ? matches_any : NULL,
        .data = flags};
    if (!parse_count("--top", flags->top, &options->top, error) ||
        !parse_count("--depth", flags->depth, &options->depth, error) ||
        !parse_share(flags->min_share, &options->min_share, error) ||
        !parse_sort(flags->sort, options, error))
        return FALSE;
    return has_report ||
           !(prof_report_has_filter(options) || options->is_sorted || options->metric) ||
           prof_set_invalid_data(
               error, "--top, --depth, --min-share, --only, --sort and --metric are for the "
                      "formats tree and table; the others always have every row");
}

static gboolean has_match(const ProfReportFlags *flags, const ProfTree *tree, const char *pattern)
{
    for (const ProfNode *node = tree->top; (node = prof_node_next(node));)
        if (node != node->root && matches(flags, node, pattern))
            return TRUE;
    return FALSE;
}

/* Only a merged tree has variants' labels. */
static gboolean has_matching_label(const ProfReportFlags *flags, const ProfSnapshot *snapshot,
                                   const char *pattern)
{
    ProfTree *tree = prof_abort_if_null(prof_merge_by_path(snapshot, NULL));
    prof_abort_if_false(prof_variants_label(tree));
    gboolean is_found = has_match(flags, tree, pattern);
    prof_tree_unref(tree);
    return is_found;
}

static gboolean has_cpu_time(const ProfTree *tree)
{
    for (const ProfNode *node = tree->top; (node = prof_node_next(node));)
        if (prof_node_metric(node, PROF_METRIC_CPU_TIME))
            return TRUE;
    return FALSE;
}

static gboolean check_metric(const char *name, const ProfTree *tree, GError **error)
{
    ProfMetricList metrics = {0};
    prof_abort_if_false(prof_metrics_list(&metrics, tree));
    g_autoptr(GString) known = g_string_new(PROF_METRIC_TIME);
    gboolean is_known = FALSE;
    for (size_t i = 0; i < metrics.count; i++) {
        is_known |= g_str_equal(metrics.first_of_each[i]->name, name);
        g_string_append_printf(known, ", %s", metrics.first_of_each[i]->name);
    }
    prof_metrics_clear(&metrics);
    return is_known || prof_set_invalid_data(error, "Nothing has the metric “%s”. There is %s",
                                             name, known->str);
}

gboolean prof_report_flags_check_names(const ProfReportFlags *flags, const ProfSnapshot *snapshot,
                                       GError **error)
{
    for (GStrv pattern = flags->patterns; pattern && *pattern; pattern++)
        if (!has_match(flags, snapshot->tracks, *pattern) &&
            !has_matching_label(flags, snapshot, *pattern))
            return prof_set_invalid_data(error, "No path or name matches --only “%s”", *pattern);
    if (flags->options.is_sorted && flags->options.sort == PROF_STAT_CPU &&
        !has_cpu_time(snapshot->tracks))
        return prof_set_invalid_data(error,
                                     "--sort cpu needs a run with PROF_INSTRUMENTS=cpu_time");
    return !flags->options.metric || check_metric(flags->options.metric, snapshot->tracks, error);
}
