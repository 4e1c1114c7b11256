#include "core/diff/judge.h"

#include "core/base/input-errors.h"
#include "core/diff/renamed.h"
#include "core/diff/verdict.h"
#include "snapshot/model/thread-states.h"

#include <math.h>

/* With fewer, it is chance whether a function was seen at all. */
#define LEAST_SAMPLES 10

/* Other work on a machine only ever makes a run slower, and by a lot. It has no such effect on
 * counts, bytes or a program's own counters. */
gboolean prof_diff_trims(const ProfDiff *diff)
{
    return prof_diff_figures(diff) & ~(PROF_FIGURE_BIT(CALLS) | PROF_FIGURE_BIT(OPEN)) &&
           !prof_diff_is_of_counters(diff) &&
           !g_str_equal(prof_diff_metric(diff), PROF_METRIC_BYTES) &&
           MIN(diff->runs[0], diff->runs[1]) > 3;
}

gboolean prof_diff_fails(const ProfDiff *diff)
{
    return !isnan(diff->rule.limit) &&
           (diff->verdicts[PROF_VERDICT_REGRESSED] > 0 || diff->has_new_deaths);
}

static ProfRunStats summarize_figure(const ProfDiff *diff, const GArray *runs, guint run_count,
                                     ProfDiffFigure figure)
{
    gboolean is_summed = PROF_SUMMED_FIGURES >> figure & 1,
             needs_finished_calls = !is_summed && figure != PROF_FIGURE_MAX;
    g_autoptr(GArray) values = g_array_sized_new(FALSE, TRUE, sizeof(double), run_count);
    for (guint i = 0; i < runs->len; i += PROF_FIGURES) {
        const double *run = &g_array_index(runs, double, i);
        if (needs_finished_calls && run[PROF_FIGURE_CALLS] == 0)
            continue;
        if (isnan(run[figure]))
            return (ProfRunStats){.runs = run_count, .mean = NAN};
        g_array_append_val(values, run[figure]);
    }
    if (is_summed)
        g_array_set_size(values, run_count);
    g_array_sort(values, prof_compare_doubles);
    gboolean trims = prof_diff_trims(diff) && values->len > 3 && figure != PROF_FIGURE_CALLS &&
                     figure != PROF_FIGURE_OPEN;
    return prof_run_stats_of((const double *)values->data, values->len,
                             values->len - (trims ? values->len / 3 : 0));
}

static void summarize(const ProfDiff *diff, ProfChange *change)
{
    for (ProfSide which = 0; which < PROF_SIDES; which++) {
        ProfDiffSide *side = &change->sides[which];
        for (ProfDiffFigure each = 0; side->runs && each < PROF_FIGURES; each++) {
            side->stats[each] = summarize_figure(diff, side->runs, diff->runs[which], each);
            side->stats[each].error_within = side->errors_within[each];
            side->stats[each].calls = side->calls;
        }
    }
}

static gboolean takes_long_enough(const ProfDiff *diff, const ProfChange *change,
                                  gboolean counts_open)
{
    for (ProfSide side = 0; side < PROF_SIDES; side++)
        if (prof_change_figure(change, side, PROF_FIGURE_TIME) +
                (counts_open ? prof_change_figure(change, side, PROF_FIGURE_OPEN) : 0) >=
            diff->rule.min_time)
            return TRUE;
    return change->kind == PROF_KIND_COUNTER;
}

static gboolean has_enough_samples(const ProfChange *change)
{
    return !prof_kind_is_sampled(change->kind) ||
           prof_change_figure(change, PROF_SIDE_BASE, PROF_FIGURE_CALLS) >= LEAST_SAMPLES ||
           prof_change_figure(change, PROF_SIDE_NEW, PROF_FIGURE_CALLS) >= LEAST_SAMPLES;
}

/* A series that has little but open calls is judged only by the figures that include those. */
static guint comparable_figures(const ProfDiff *diff, const ProfChange *change)
{
    if (!prof_change_is_on_both_sides(change))
        return 0;
    return prof_change_figure(change, PROF_SIDE_BASE, PROF_FIGURE_CALLS) > 0 &&
                   prof_change_figure(change, PROF_SIDE_NEW, PROF_FIGURE_CALLS) > 0 &&
                   takes_long_enough(diff, change, FALSE)
               ? PROF_FIGURE_BIT(TIME) - 1
               : PROF_OPEN_FIGURES;
}

static gboolean check_figures(const ProfDiff *diff, const ProfChange *change, GError **error)
{
    for (ProfDiffFigure each = 0; each < PROF_FIGURES; each++) {
        if (!(prof_diff_figures(diff) >> each & 1) ||
            !isnan(prof_change_figure(change, PROF_SIDE_BASE, each) +
                   prof_change_figure(change, PROF_SIDE_NEW, each)))
            continue;
        if (each == PROF_FIGURE_SELF || change->kind == PROF_KIND_COUNTER ||
            prof_kind_is_sampled(change->kind) ||
            prof_metric_kind_by_name(diff->rule.metric) == PROF_METRIC_KIND_STATE)
            return prof_set_invalid_data(error, "The metric “%s” has no %s", prof_diff_metric(diff),
                                         prof_figure_name(each));
        return prof_set_invalid_data(
            error, "The %s of “%s” is unknown, since a file has no %s for it",
            prof_figure_name(each), change->path, each == PROF_FIGURE_MAX ? "max" : "histogram");
    }
    return TRUE;
}

static char *list_metrics(GHashTable *metrics)
{
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(metrics), (GCompareFunc)strcmp);
    GString *list = g_string_new(names ? NULL : "none");
    for (const GList *name = names; name; name = name->next)
        g_string_append_printf(list, "%s%s%s", (char *)name->data,
                               g_str_equal(name->data, PROF_METRIC_VALUE) ? " (its counters)" : "",
                               name->next ? ", " : "");
    return g_string_free(list, FALSE);
}

static gboolean find_unit(ProfDiff *diff, GError **error)
{
    const char *metric = diff->rule.metric, *units[PROF_SIDES] = {"ns", "ns"};
    if (diff->mixes_units)
        return prof_set_invalid_data(
            error,
            "Folded stacks have no unit. Counts that add up to ten million or more are taken for "
            "nanoseconds, and only some of these files' do, so they cannot be compared");
    for (ProfSide side = 0; metric && side < PROF_SIDES; side++) {
        if (!(units[side] = g_hash_table_lookup(diff->metrics[side], metric))) {
            g_autofree char *recorded = list_metrics(diff->metrics[side]);
            return prof_set_invalid_data(error, "%s did not record the metric “%s”. It has: %s",
                                         prof_side_name(side), metric, recorded);
        }
    }
    diff->unit = units[PROF_SIDE_NEW];
    return g_str_equal(units[PROF_SIDE_BASE], diff->unit) ||
           prof_set_invalid_data(error, "The metric “%s” is in “%s” in BASE, but in “%s” in NEW",
                                 metric, units[PROF_SIDE_BASE], diff->unit);
}

static gboolean check_patterns(const ProfDiff *diff, GError **error)
{
    for (GStrv pattern = diff->rule.patterns; pattern && *pattern; pattern++)
        if (!g_hash_table_contains(diff->matched, *pattern))
            return prof_set_invalid_data(error, "No path or name matches --only “%s”", *pattern);
    return TRUE;
}

static int compare_changes(gconstpointer a, gconstpointer b)
{
    const ProfChange *first = *(ProfChange *const *)a, *second = *(ProfChange *const *)b;
    if (first->verdict != second->verdict)
        return first->verdict < second->verdict ? -1 : 1;
    int order = prof_compare_doubles(&(double){fabs(prof_change_in_a_run(second))},
                                     &(double){fabs(prof_change_in_a_run(first))});
    order = order ? order : strcmp(first->path, second->path);
    return order ? order : (int)first->kind - (int)second->kind;
}

/* Returns (transfer container) every series, whether or not the rule wants it. */
static GPtrArray *match_and_summarize(ProfDiff *diff)
{
    prof_diff_match_renamed(diff->changes);
    prof_diff_match_moved(diff->changes, diff->paths);
    GPtrArray *all = g_ptr_array_new();
    GHashTableIter iter;
    gpointer change;
    for (g_hash_table_iter_init(&iter, diff->changes);
         g_hash_table_iter_next(&iter, NULL, &change);) {
        summarize(diff, change);
        g_ptr_array_add(all, change);
    }
    return all;
}

GPtrArray *prof_diff_judge(ProfDiff *diff, GError **error)
{
    const ProfDiffRule *rule = &diff->rule;
    if (!find_unit(diff, error) || !check_patterns(diff, error))
        return NULL;
    g_autoptr(GPtrArray) all = match_and_summarize(diff), changes = g_ptr_array_new();
    guint common = 0;
    for (guint i = 0; i < all->len; i++) {
        ProfChange *change = all->pdata[i];
        if (!(change->sides[PROF_SIDE_BASE].is_wanted || change->sides[PROF_SIDE_NEW].is_wanted) ||
            !takes_long_enough(diff, change, TRUE) || !has_enough_samples(change))
            continue;
        if (!check_figures(diff, change, error))
            return NULL;
        change->comparable = comparable_figures(diff, change);
        common += (change->comparable & prof_diff_figures(diff)) != 0;
        g_ptr_array_add(changes, change);
    }
    if (common == 0) {
        prof_set_invalid_data(
            error, "%s",
            rule->patterns || rule->min_time > 0
                ? "BASE and NEW have no path in common that passes --only and --min-time"
            : !rule->metric &&
                    g_hash_table_contains(diff->metrics[PROF_SIDE_NEW], PROF_METRIC_SAMPLED_TIME)
                ? "BASE and NEW have no path with finished calls in common. To compare their "
                  "samples, add --metric " PROF_METRIC_SAMPLED_TIME
                : "BASE and NEW have no path with finished calls in common");
        return NULL;
    }
    if (g_str_equal(diff->unit, "ns") && prof_diff_figures(diff) != PROF_FIGURE_BIT(CALLS) &&
        !prof_diff_rule_is_of_samples(rule))
        diff->drift = prof_drift_find(all);
    diff->has_new_deaths =
        prof_deaths_rose(&diff->deaths[PROF_SIDE_BASE], &diff->deaths[PROF_SIDE_NEW]);
    ProfNoise noise = prof_noise_for(common);
    for (guint i = 0; i < changes->len; i++) {
        ProfChange *change = changes->pdata[i];
        prof_change_judge(change, rule->figures, rule->limit, &noise);
        diff->verdicts[change->verdict]++;
        diff->beyond_drift += diff->drift.together && change->verdict == PROF_VERDICT_REGRESSED &&
                              prof_drift_falls_short(&diff->drift, change, rule->limit);
    }
    g_ptr_array_sort(changes, compare_changes);
    return g_steal_pointer(&changes);
}
