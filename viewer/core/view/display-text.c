#include "core/view/display-text.h"

#include "core/findings/overhead.h"
#include "core/view/baseline-noise.h"
#include "core/view/baseline.h"
#include "core/view/columns.h"
#include "core/view/sample-text.h"
#include "core/view/variant-text.h"
#include "snapshot/analysis/overhead-share.h"
#include "snapshot/analysis/variant-labels.h"
#include "snapshot/model/thread-states.h"
#include "snapshot/text/name-forms.h"

#include <glib/gi18n.h>
#include <math.h>

/* A first call stands out at this many times the others' mean, and this share of the total. */
#define WARM_UP_FACTOR 10
#define WARM_UP_SHARE 0.1

#define MAX_SYMBOL_WIDTH 120

static char *dup_sizes(const ProfViewNode *variant, const char *field)
{
    g_autofree char *sizes = prof_variant_dup_field(variant->name, field);
    GString *text = g_string_new(sizes);
    g_string_replace(text, "x", "×", 0);
    return g_string_free(text, FALSE);
}

static char *describe_sizes(const ProfViewNode *view_node, gboolean is_brief)
{
    g_autofree char *global =
        view_node->kind == PROF_KIND_VARIANT ? dup_sizes(view_node, "global") : NULL;
    if (!global || !*global)
        return prof_dup_printable(view_node->title);
    g_autofree char *local = dup_sizes(view_node, "local");
    /* Translators: a kernel's work sizes. */
    g_autofree char *sizes =
        g_strdup_printf(is_brief ? "%s / %s" : _("Global %s, local %s"), global, local);
    return prof_dup_printable(sizes);
}

static char *describe_name(const ProfViewNode *view_node, gboolean is_brief)
{
    if (view_node->kind == PROF_KIND_FUNCTION)
        return prof_text_of_function(view_node->name);
    if (view_node->settings_length == 0)
        return describe_sizes(view_node, is_brief);
    g_autofree char *settings = g_strndup(view_node->title, view_node->settings_length);
    return prof_dup_printable(settings);
}

char *prof_text_of_name(const ProfViewNode *view_node)
{
    return describe_name(view_node, FALSE);
}

char *prof_text_of_name_briefly(const ProfViewNode *view_node)
{
    return describe_name(view_node, TRUE);
}

char *prof_text_of_build(const ProfViewNode *variant)
{
    g_autofree char *build = prof_variant_dup_field(variant->name, "build");
    if (!build)
        return g_strdup(_("All that had no room for a row"));
    g_autofree char *function = prof_variant_dup_function(variant->name);
    g_autofree char *text = g_str_equal(function, variant->parent->name)
                                ? g_strdup_printf(_("Build %s"), build)
                                : g_strdup_printf(_("%s, build %s"), function, build);
    g_autofree char *printable = prof_dup_printable(text);
    if (variant->settings_length == 0)
        return g_steal_pointer(&printable);
    g_autofree char *sizes = describe_sizes(variant, FALSE);
    return g_strjoin(" · ", sizes, printable, NULL);
}

char *prof_text_of_name_in_full(const ProfViewNode *view_node)
{
    g_autofree char *name = prof_text_of_name(view_node);
    g_autofree char *build =
        view_node->kind == PROF_KIND_VARIANT ? prof_text_of_build(view_node) : NULL;
    return g_strjoin(" · ", name, build, NULL);
}

static ProfShortText format_memory(const ProfViewNode *variant, const char *field)
{
    g_autofree char *bytes =
        prof_variant_dup_field(prof_node_fields(variant->node).description, field);
    ProfShortText label = {"–"};
    /* Not rounded, since the user compares it with a device's limit. */
    if (bytes)
        g_snprintf(label.text, sizeof label.text, "%s B",
                   prof_format_count(g_ascii_strtoull(bytes, NULL, 10)).text);
    return label;
}

char *prof_text_of_memory(const ProfViewNode *variant)
{
    if (!prof_node_fields(variant->node).description)
        return g_strdup("");
    return g_strdup_printf(_("Memory: %s local, %s private"),
                           format_memory(variant, "local_memory").text,
                           format_memory(variant, "private_memory").text);
}

char *prof_text_of_options(const ProfViewNode *variant)
{
    g_autofree char *options =
        prof_variant_dup_field(prof_node_fields(variant->node).description, "options");
    return prof_dup_printable(!options ? "" : *options ? options : _("No build options"));
}

static char *dup_metric_title(const char *metric)
{
    static const char *const titles[][2] = {
        {PROF_METRIC_TIME, N_("Time")},
        {PROF_METRIC_ITERATION_TIME, N_("Iteration Time")},
        {PROF_METRIC_NOTED_TIME, N_("Noted Time")},
        {PROF_METRIC_ACTIVE_TIME, N_("Active Time")},
        {PROF_METRIC_QUEUE_WAIT, N_("Wait in Queue")},
        {PROF_METRIC_BYTES, N_("Bytes")},
        {PROF_METRIC_DEVICE_ALLOCATED, N_("Allocated on Devices")},
        {PROF_METRIC_ALLOCATED, N_("Allocated")},
        {PROF_METRIC_LOCK_WAIT, N_("Wait for Locks")},
        {PROF_METRIC_UPLOADED, N_("Uploaded at Creation")},
        {PROF_METRIC_CPU_TIME, N_("CPU Time")},
        {PROF_METRIC_RUNNING_TIME, N_("Running Time")},
        {PROF_METRIC_RUNNABLE_TIME, N_("Runnable Time")},
        {PROF_METRIC_BLOCKED_TIME, N_("Blocked Time")},
        {"page_faults", N_("Page Faults")},
        {"context_switches", N_("Context Switches")},
        {"cycles", N_("Cycles")},
        {"instructions", N_("Instructions")},
        {"cache_misses", N_("Cache Misses")},
        {"branch_misses", N_("Branch Misses")},
        {"task_clock", N_("Task Clock")},
        {"minor_faults", N_("Minor Faults")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        if (!metric || g_str_equal(metric, titles[i][0]))
            return g_strdup(_(titles[i][1]));
    return prof_dup_printable(metric);
}

static char *add_unit(const char *title, const char *unit, const char *multiple)
{
    gboolean is_own = prof_scale_of(unit) == PROF_SCALE_PLAIN && !g_str_equal(unit, "count");
    g_autofree char *own = prof_dup_printable(is_own ? unit : "");
    g_autofree char *both = g_strstrip(g_strjoin(" ", multiple ? multiple : "", own, NULL));
    return *both ? g_strdup_printf("%s (%s)", title, both) : g_strdup(title);
}

char *prof_text_of_metric(const ProfMetric *metric)
{
    g_autofree char *title = dup_metric_title(metric ? metric->name : NULL);
    return add_unit(title, metric ? metric->unit : "ns", NULL);
}

char *prof_text_of_axis(const ProfNode *node, const char *multiple)
{
    g_autofree char *title = prof_node_tree(node)->metric
                                 ? dup_metric_title(prof_node_tree(node)->metric)
                                 : g_strdup(_("Duration"));
    return add_unit(title, prof_node_tree(node)->unit, multiple);
}

static char *describe_callers(const ProfViewNode *view_node)
{
    g_autoptr(GString) callers = g_string_new(view_node->name);
    for (view_node = view_node->parent; prof_view_node_is_caller(view_node);
         view_node = view_node->parent)
        g_string_append_printf(callers, " › %s", view_node->name);
    g_autofree char *printable = prof_dup_printable(callers->str);
    return g_strdup_printf(_("Only its calls from %s"), printable);
}

static char *describe_mean_change(const ProfNode *node)
{
    ProfShortText old = prof_statistic_text(node, PROF_STAT_BASELINE_MEAN);
    if (prof_baseline_is_within_noise(node, PROF_STAT_MEAN_CHANGE))
        return g_strdup_printf(_("Mean within the noise; it was %s"), old.text);
    ProfShortText change = prof_figure_text(node, PROF_STAT_MEAN_CHANGE);
    if (*change.text)
        return g_strdup_printf(_("Mean %s; it was %s"), change.text, old.text);
    gboolean is_new = prof_node_is_compared(node) && node->figures->count > 0 && !*old.text;
    return g_strdup(is_new ? _("New: the baseline has no such calls") : "");
}

static char *describe_total_change(const ProfNode *node)
{
    const ProfNode *baseline = prof_node_baseline(node);
    if (!baseline)
        return g_strdup(prof_node_is_compared(node) ? _("The baseline has no such samples") : "");
    ProfShortText old = prof_statistic_text(baseline, PROF_STAT_TOTAL),
                  change = prof_figure_text(node, PROF_STAT_TOTAL_CHANGE);
    if (prof_baseline_is_within_noise(node, PROF_STAT_TOTAL_CHANGE))
        return g_strdup_printf(_("Total within the noise; it was %s"), old.text);
    return *change.text ? g_strdup_printf(_("Total %s; it was %s"), change.text, old.text)
                        : g_strdup("");
}

char *prof_text_of_change(const ProfNode *node)
{
    if (prof_series_is_sum(node, NULL))
        return describe_total_change(node);
    g_autofree char *mean = describe_mean_change(node);
    if (isnan(prof_statistic(node, PROF_STAT_MEAN_CHANGE)))
        return g_steal_pointer(&mean);
    /* Translators: two changes from the baseline, such as "+12.5%". */
    g_autofree char *rest = g_strdup_printf(_("Calls %s, total %s"),
                                            prof_figure_text(node, PROF_STAT_CALLS_CHANGE).text,
                                            prof_figure_text(node, PROF_STAT_TOTAL_CHANGE).text);
    return g_strjoin("\n", mean, rest, NULL);
}

char *prof_text_of_move(const ProfNode *node)
{
    if (!prof_node_has_moved(node))
        return g_strdup("");
    g_autoptr(GString) place = g_string_new(NULL);
    for (const ProfNode *outer = prof_node_baseline(node)->parent; outer->root;
         outer = outer->parent) {
        if (place->len > 0)
            g_string_prepend(place, " › ");
        g_string_prepend(place, outer->name);
    }
    g_autofree char *printable = prof_dup_printable(place->str);
    return g_strdup_printf(_("Moved here from %s"), printable);
}

ProfShortText prof_text_of_amount(const ProfCall *call)
{
    if (call->row && prof_row_is_memory(call->row))
        return prof_format_bytes(call->amount);
    return prof_format_amount(call->amount,
                              call->kind == PROF_KIND_COUNTER ? PROF_SCALE_PLAIN : PROF_SCALE_TIME);
}

char *prof_text_of_place(const ProfViewNode *view_node)
{
    if (prof_view_node_is_caller(view_node))
        return describe_callers(view_node);
    if ((prof_view_node_is_by_name(view_node) || view_node->callee) &&
        view_node->root->kind == PROF_KIND_THREAD)
        return g_strdup(_("All threads and paths"));
    g_autoptr(GString) place = g_string_new(NULL);
    for (const ProfViewNode *outer = view_node->parent; outer->root; outer = outer->parent) {
        if (place->len > 0)
            g_string_prepend(place, " › ");
        char buffer[PROF_NAME_FORM_SIZE];
        g_string_prepend(place, outer->kind == PROF_KIND_FUNCTION
                                    ? prof_name_abridge(outer->name, buffer)
                                    : outer->title);
    }
    return prof_dup_printable(place->str);
}

char *prof_text_of_description(const ProfViewNode *view_node)
{
    const ProfNode *node =
        view_node->kind == PROF_KIND_VARIANT ? view_node->node->parent : view_node->node;
    char buffer[PROF_NAME_FORM_SIZE];
    if (node->kind == PROF_KIND_FUNCTION && prof_name_abridge(node->name, buffer) != node->name)
        return prof_dup_printable(node->name);
    if (prof_node_title(node) != node->name)
        return prof_dup_shortened(node->name, MAX_SYMBOL_WIDTH);
    return prof_dup_printable(
        prof_node_fields(node).description ? prof_node_fields(node).description : "");
}

char *prof_text_of_share(const ProfViewNode *view_node)
{
    if (view_node->kind == PROF_KIND_SPAN)
        return g_strdup(_("Timed apart, and no part of its zone’s time"));
    if (view_node->kind == PROF_KIND_COUNTER)
        return g_strdup("");
    ProfShortText share = prof_column_text(view_node->node, PROF_COLUMN_SHARE);
    gboolean is_of_all = prof_view_node_is_by_name(view_node) || view_node->callee;
    if (prof_node_tree(view_node->node)->metric)
        return g_strdup_printf(view_node->root->kind == PROF_KIND_DEVICE
                                   ? _("%s of this device’s total")
                               : is_of_all ? _("%s of all threads’ total")
                                           : _("%s of this thread’s total"),
                               share.text);
    if (view_node->root->kind == PROF_KIND_DEVICE)
        return g_strdup_printf(_("%s of this device’s time in commands"), share.text);
    const ProfNode *root = view_node->node->root;
    if (root->time == 0 && root->self > 0)
        return g_strdup_printf(
            is_of_all ? _("%s of all samples") : _("%s of this thread’s samples"), share.text);
    if (prof_node_share_base(view_node->node) != root->time)
        return g_strdup_printf(_("%s of the time in and outside zones"), share.text);
    if (is_of_all)
        return g_strdup_printf(_("%s of all threads’ time in zones"), share.text);
    if (prof_node_details(view_node->node->root)->threads.count > 1)
        return g_strdup_printf(_("%s of these threads’ time in zones"), share.text);
    return g_strdup_printf(_("%s of this thread’s time in zones"), share.text);
}

char *prof_text_of_calls(const ProfNode *node, uint64_t count)
{
    ProfShortText number = prof_format_count(count);
    if (node->kind == PROF_KIND_COUNTER)
        return g_strdup_printf(g_dngettext(NULL, "%s value", "%s values", count), number.text);
    if (prof_node_is_per_iteration(node))
        return g_strdup_printf(g_dngettext(NULL, "%s sum", "%s sums", count), number.text);
    return g_strdup_printf(g_dngettext(NULL, "%s call", "%s calls", count), number.text);
}

ProfShortText prof_text_of_bytes(const ProfNode *node)
{
    const ProfFigures *bytes = prof_node_bytes(node);
    return bytes ? prof_format_bytes((double)bytes->total) : (ProfShortText){""};
}

char *prof_text_of_recursion(const ProfNode *node)
{
    unsigned depth = prof_node_details(node)->recursion_depth;
    return depth > 1 ? g_strdup_printf(_("Recursive, depth %u"), depth)
                     : g_strdup(depth > 0 ? _("Recurses") : "");
}

char *prof_text_of_marks(const ProfNode *node)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *recursion = prof_text_of_recursion(node);
    if (*recursion)
        g_strv_builder_add(builder, recursion);
    if (prof_node_has_moved(node))
        g_strv_builder_add(builder, _("Has moved"));
    for (ProfMark mark = 0; mark < PROF_MARK_COUNT; mark++)
        if (prof_mark_title(node, mark))
            g_strv_builder_add(builder, _(prof_mark_title(node, mark)));
    g_auto(GStrv) marks = g_strv_builder_end(builder);
    return g_strjoinv(" · ", marks);
}

char *prof_text_of_omissions(const ProfNode *node)
{
    GString *text = g_string_new(NULL);
    g_autofree char *recursion = prof_text_of_recursion(node);
    ProfU128 in_tasks = prof_node_time_in_inner_tasks(node);
    if (*recursion)
        g_string_append_printf(
            text, "%s. %s", recursion,
            _("Each inner call is in the outer call’s row, and its time counts once."));
    if (in_tasks > 0) {
        g_string_append_printf(text, _("Leaves out %s in tasks that ran inside it"),
                               prof_format_duration((double)in_tasks).text);
    }
    return g_string_free(text, FALSE);
}

static double mean_after_first(const ProfFigures *figures)
{
    return ((double)figures->total - (double)figures->first) / (double)(figures->count - 1);
}

/* The first call's share of the total. Empty unless it stands out. */
static ProfShortText warm_up_share(const ProfNode *node)
{
    const ProfFigures *figures = node->figures;
    ProfShortText text = {""};
    /* In a recursive row the first call holds the others, which is no warm-up. */
    if (!figures->has_first || figures->count < 2 || figures->total == 0 ||
        node->time < figures->total)
        return text;
    double share = (double)figures->first / (double)node->time;
    if (share >= WARM_UP_SHARE &&
        (double)figures->first >= WARM_UP_FACTOR * mean_after_first(figures))
        g_snprintf(text.text, sizeof text.text, "%.1f%%", 100 * share);
    return text;
}

char *prof_text_of_outliers(const ProfNode *node)
{
    ProfShortText first = prof_column_text(node, PROF_COLUMN_FIRST),
                  p999 = prof_column_text(node, PROF_COLUMN_P999), share = warm_up_share(node);
    if (!*first.text)
        return g_strdup("");
    /* Translators: the first call's duration, its share such as "95.0%", and a percentile. */
    return *share.text ? g_strdup_printf(_("First %s (%s of total) · p999 %s"), first.text,
                                         share.text, p999.text)
                       : g_strdup_printf(_("First %s · p999 %s"), first.text, p999.text);
}

char *prof_text_of_warm_up(const ProfNode *node)
{
    ProfShortText share = warm_up_share(node);
    if (!*share.text)
        return g_strdup("");
    ProfScale scale = prof_scale_of(prof_node_tree(node)->unit);
    return g_strdup_printf(_("The first is %s of the total. Without it, the mean is %s."),
                           share.text,
                           prof_format_amount(mean_after_first(node->figures), scale).text);
}

char *prof_text_of_slowest_thread(const ProfNode *node)
{
    const ProfThreadBalance *threads = &prof_node_details(node)->threads;
    if (isnan(prof_node_thread_imbalance(node)))
        return g_strdup("");
    g_autofree char *label = prof_dup_printable(threads->slowest);
    /* Translators: a number of threads above one; a thread's name; two durations. */
    return g_strdup_printf(_("Slowest of %u threads: %s, with %s against a mean of %s"),
                           threads->count, label, prof_format_duration(threads->max).text,
                           prof_format_duration(threads->sum / threads->count).text);
}

static void append_line(GString *text, char *line)
{
    if (*line)
        g_string_append_printf(text, "\n%s", line);
    g_free(line);
}

static char *describe_root(const ProfNode *root)
{
    ProfShortText total = prof_column_text(root, PROF_COLUMN_TOTAL);
    guint threads = prof_node_details(root)->threads.count;
    if (prof_statistic_is_estimate(root, PROF_STAT_TOTAL))
        return g_strdup_printf(_("%s in samples"), total.text);
    if (threads > 1)
        return g_strdup_printf(_("%s in zones, on %u threads"), total.text, threads);
    return g_strdup_printf(root->kind == PROF_KIND_THREAD ? _("%s in zones") : _("%s in commands"),
                           total.text);
}

char *prof_text_of_figures(const ProfViewNode *view_node)
{
    const ProfNode *node = view_node->node;
    ProfShortText total = prof_column_text(node, PROF_COLUMN_TOTAL);
    if (view_node == view_node->root)
        return describe_root(node);

    g_autofree char *share = prof_text_of_share(view_node);
    g_autofree char *description = prof_text_of_description(view_node);
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "%s%s%s%s", description, *description ? "\n" : "", share,
                           *share ? "\n" : "");
    if ((view_node->kind == PROF_KIND_ZONE || view_node->kind == PROF_KIND_FUNCTION) &&
        !isnan(prof_statistic(node, PROF_STAT_SELF)))
        g_string_append_printf(text, _("Total %s, self %s"), total.text,
                               prof_column_text(node, PROF_COLUMN_SELF).text);
    else
        g_string_append_printf(text, _("Total %s"), total.text);

    if (node->figures->count > 0 && !prof_series_is_sum(node, NULL)) {
        g_autofree char *calls = prof_text_of_calls(node, node->figures->count);
        g_string_append_c(text, '\n');
        /* Translators: the first is a number of calls, such as "12 calls". */
        g_string_append_printf(text, _("%s: min %s, mean %s, max %s"), calls,
                               prof_column_text(node, PROF_COLUMN_MIN).text,
                               prof_column_text(node, PROF_COLUMN_MEAN).text,
                               prof_column_text(node, PROF_COLUMN_MAX).text);
    }
    append_line(text, prof_text_of_estimate(node));
    append_line(text, prof_text_of_states(node));
    append_line(text, prof_text_of_warm_up(node));
    append_line(text, prof_text_of_change(node));
    append_line(text, prof_text_of_move(node));
    append_line(text, prof_text_of_slowest_thread(node));
    if (!isnan(prof_statistic(node, PROF_STAT_WAIT))) {
        g_string_append_c(text, '\n');
        g_string_append_printf(text, _("Mean wait in the queue: %s"),
                               prof_column_text(node, PROF_COLUMN_WAIT).text);
    }
    if (!isnan(prof_statistic(node, PROF_STAT_THROUGHPUT))) {
        g_string_append_c(text, '\n');
        g_string_append_printf(text, _("%s at %s GB/s"), prof_text_of_bytes(node).text,
                               prof_column_text(node, PROF_COLUMN_THROUGHPUT).text);
    }
    append_line(text, prof_text_of_omissions(node));
    if (prof_overhead_judge(node))
        g_string_append_printf(text, "\n%s", prof_text_of_overhead(node));
    if (node->is_partial) {
        g_string_append_c(text, '\n');
        g_string_append(text,
                        _("Leaves out calls that are open, or began with the instrument off"));
    }
    if (node->figures->open_calls > 0) {
        g_string_append_c(text, '\n');
        g_string_append_printf(text, _("Includes %s in calls that have not ended"),
                               prof_format_duration((double)node->figures->open).text);
    }
    return g_string_free(text, FALSE);
}
