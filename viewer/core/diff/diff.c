#include "core/diff/diff.h"

#include "core/base/input-errors.h"
#include "core/base/out-of-memory.h"
#include "core/diff/renamed.h"
#include "snapshot/model/parsed-path.h"

#include <math.h>

static void change_free(gpointer data)
{
    ProfChange *change = data;
    for (ProfSide side = 0; side < PROF_SIDES; side++)
        for (ProfDiffFigure figure = 0; figure < PROF_FIGURES; figure++)
            g_clear_pointer(&change->sides[side].runs[figure], g_array_unref);
    g_free(change->path);
    g_free(change->old_path);
    for (ProfNameForm form = 0; form < PROF_FORMS; form++)
        g_free(change->short_paths[form]);
    g_free(change);
}

ProfDiff *prof_diff_new(ProfDiffRule rule)
{
    ProfDiff diff = {.rule = rule,
                     .changes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, change_free),
                     .matched = g_hash_table_new(NULL, NULL),
                     .ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return g_memdup2(&diff, sizeof diff);
}

void prof_diff_free(ProfDiff *diff)
{
    g_hash_table_unref(diff->changes);
    g_hash_table_unref(diff->matched);
    g_hash_table_unref(diff->ids);
    g_free(diff);
}

/* A kernel's variants are added to the kernel itself: a variant's name includes its build, which
 * changes with the code, so it would not match on the other side. Functions that only a number
 * tells apart are added up too, since that follows the order of their first calls. */
static void merge_paths(ProfTree *tree, ProfNode *into, const ProfNode *from)
{
    PROF_FOR_EACH_CHILD (child, from) {
        if (child->kind == PROF_KIND_COUNTER)
            continue;
        g_autofree char *name =
            g_strndup(child->name, prof_name_length_without_number(child->name));
        ProfNode *merged = child->kind == PROF_KIND_VARIANT
                               ? into
                               : prof_abort_if_null(prof_tree_child(tree, into, child->kind, name));
        ProfNodeFields fields = {.figures = *child->figures,
                                 .location = prof_node_fields(child).location};
        prof_abort_if_false(prof_node_merge_fields(merged, &fields));
        merge_paths(tree, merged, child);
    }
}

static double figure_of(const ProfFigures *figures, ProfStatistic statistic)
{
    if (statistic == PROF_STAT_CALLS || statistic == PROF_STAT_TOTAL)
        return statistic == PROF_STAT_CALLS ? (double)figures->count : (double)figures->total;
    return (double)prof_series_statistic(figures, NULL, statistic);
}

/* Estimated from the histogram if an imported file has no standard deviation. */
static double stddev_of(const ProfFigures *figures)
{
    double spread = figure_of(figures, PROF_STAT_STDDEV), mean = figure_of(figures, PROF_STAT_MEAN),
           squares = 0;
    if (!isnan(spread) || !figures->buckets)
        return spread;
    PROF_FOR_EACH_BUCKET (each, figures->buckets)
        squares += (double)each.bucket.count *
                   pow(((double)each.bucket.low + (double)each.bucket.high) / 2 - mean, 2);
    return sqrt(squares / (double)figures->count);
}

/* The relative standard error of the 99th percentile, from the range of ranks on which it could
 * equally have fallen. */
static double error_of_p99(const ProfFigures *figures)
{
    double calls = (double)prof_bucket_list_sum(figures->buckets),
           rank_margin = 2 * sqrt(calls * 0.99 * 0.01) + 1;
    double p99 = figure_of(figures, PROF_STAT_P99), rank = calls * 0.99;
    double low = (double)prof_figures_at_rank(figures, (uint64_t)MAX(rank - rank_margin, 1));
    double high = (double)prof_figures_at_rank(figures, (uint64_t)MIN(rank + rank_margin, 0x1p63));
    const double bucket_width = 0.01;
    /* With few calls the p99 is the max, which may lie anywhere in the tail. */
    double spread = rank + rank_margin > calls ? stddev_of(figures) : (high - low) / 4;
    return p99 > 0 ? hypot(spread / p99, bucket_width) : 0;
}

static double error_within(const ProfFigures *figures, ProfStatistic statistic)
{
    if (statistic == PROF_STAT_CALLS)
        return 0;
    if (figures->count < 2)
        return NAN;
    if (statistic == PROF_STAT_P99)
        return error_of_p99(figures);
    double mean = figure_of(figures, PROF_STAT_MEAN);
    return mean > 0 ? stddev_of(figures) / mean / sqrt((double)figures->count - 1) : 0;
}

static gboolean match_patterns(ProfDiff *diff, const char *path, const char *name)
{
    gboolean matches = FALSE;
    for (GStrv pattern = diff->rule.patterns; *pattern; pattern++) {
        if (g_pattern_match_simple(*pattern, path) || g_pattern_match_simple(*pattern, name)) {
            g_hash_table_add(diff->matched, *pattern);
            matches = TRUE;
        }
    }
    return matches;
}

static gboolean is_wanted(ProfDiff *diff, const ProfNode *node)
{
    gboolean matches = !diff->rule.patterns;
    char buffer[PROF_NAME_FORM_SIZE];
    for (ProfNameForm form = 0; diff->rule.patterns && form < PROF_FORMS; form++) {
        g_autofree char *path = prof_abort_if_null(prof_node_dup_path_as(node, form));
        matches |= match_patterns(diff, path, prof_name_in_form(node->name, form, buffer));
    }
    return matches;
}

static ProfChange *change_new(const ProfNode *node, const char *path)
{
    ProfChange *change = g_new0(ProfChange, 1);
    change->path = g_strdup(path);
    change->kind = node->kind;
    for (ProfNameForm form = PROF_FORM_PLAIN; form < PROF_FORMS; form++) {
        g_autofree char *shorter = prof_abort_if_null(prof_node_dup_path_as(node, form));
        change->short_paths[form] = g_str_equal(shorter, path) ? NULL : g_steal_pointer(&shorter);
    }
    return change;
}

static void add_series(ProfDiff *diff, ProfSide which, const ProfNode *node)
{
    g_autofree char *path = prof_abort_if_null(prof_node_dup_path(node));

    g_autofree char *key = g_strdup_printf("%d %s", node->kind, path);
    ProfChange *change = g_hash_table_lookup(diff->changes, key);
    if (!change) {
        change = change_new(node, path);
        g_hash_table_insert(diff->changes, g_steal_pointer(&key), change);
    }
    const ProfFigures *figures = node->figures;
    ProfDiffSide *side = &change->sides[which];
    const ProfStatistic statistics[PROF_FIGURES] = {diff->rule.statistic, PROF_STAT_TOTAL,
                                                    PROF_STAT_MEAN, PROF_STAT_P50, PROF_STAT_P99};
    for (ProfDiffFigure each = 0; each < PROF_FIGURES; each++) {
        if (!side->runs[each])
            side->runs[each] = g_array_new(FALSE, TRUE, sizeof(double));
        g_array_append_vals(side->runs[each], &(double){figure_of(figures, statistics[each])}, 1);
    }
    side->error_within = error_within(figures, diff->rule.statistic);
    side->calls = (double)figures->count;
    side->location = g_quark_from_string(prof_node_fields(node).location);
}

void prof_diff_add_run(ProfDiff *diff, ProfSide side, const ProfSnapshot *snapshot)
{
    ProfTree *tree = prof_abort_if_null(prof_tree_new(NULL));
    PROF_FOR_EACH_CHILD (track, snapshot->tracks->top)
        merge_paths(tree, prof_abort_if_null(prof_tree_child(tree, tree->top, track->kind, "")),
                    track);
    for (const ProfNode *node = tree->top; node; node = prof_node_next(node))
        if (node->figures->count > 0 && is_wanted(diff, node))
            add_series(diff, side, node);
    prof_tree_unref(tree);
    diff->runs[side]++;
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        guint sides = GPOINTER_TO_UINT(g_hash_table_lookup(diff->ids, run->id));
        g_hash_table_insert(diff->ids, g_strdup(run->id), GUINT_TO_POINTER(sides | 1U << side));
        diff->shared_processes += *run->id && sides & ~(1U << side);
        diff->processes[side]++;
        diff->unfinished[side] += run->state != PROF_RUN_EXITED;
        for (size_t i = 0; i < run->loss_count; i++)
            diff->losses[side] += run->losses[i].count;
    }
}

double prof_change_in(const ProfChange *change, ProfDiffFigure figure)
{
    const ProfRunStats *base = &change->sides[PROF_SIDE_BASE].stats[figure],
                       *new = &change->sides[PROF_SIDE_NEW].stats[figure];
    if (base->runs == 0 || new->runs == 0)
        return NAN;
    return new->mean == base->mean ? 0 : (new->mean - base->mean) / base->mean;
}

static int compare_figures(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The slowest third may be left out, since other work on a machine only ever makes a run slower,
 * and by a lot. */
static ProfRunStats summarize_runs(const ProfDiff *diff, GArray *figures)
{
    for (guint i = 0; i < figures->len; i++)
        if (isnan(g_array_index(figures, double, i)))
            return (ProfRunStats){.runs = figures->len, .mean = NAN};
    g_array_sort(figures, compare_figures);
    guint left_out = prof_diff_trims(diff) && figures->len > 3 ? figures->len / 3 : 0;
    return prof_run_stats_of((const double *)figures->data, figures->len, figures->len - left_out);
}

static void summarize_side(const ProfDiff *diff, ProfDiffSide *side, guint runs)
{
    if (!side->runs[0])
        return;
    /* A run without the series made no calls of it, and spent no time in it. */
    g_array_set_size(side->runs[PROF_FIGURE_TOTAL], runs);
    if (diff->rule.statistic == PROF_STAT_CALLS || diff->rule.statistic == PROF_STAT_TOTAL)
        g_array_set_size(side->runs[PROF_FIGURE_CHOSEN], runs);
    for (ProfDiffFigure each = 0; each < PROF_FIGURES; each++)
        side->stats[each] = summarize_runs(diff, side->runs[each]);
    side->stats[PROF_FIGURE_CHOSEN].error_within = side->error_within;
    side->stats[PROF_FIGURE_CHOSEN].calls = side->calls;
}

static void judge(ProfChange *change, ProfNoise *noise, const ProfDiffRule *rule)
{
    const ProfRunStats *base = change->sides[PROF_SIDE_BASE].stats,
                       *new = change->sides[PROF_SIDE_NEW].stats;
    double limit = rule->limit, rise = prof_change_in(change, PROF_FIGURE_CHOSEN);
    change->time_change = new[PROF_FIGURE_TOTAL].mean - base[PROF_FIGURE_TOTAL].mean;
    if (!prof_change_is_on_both_sides(change)) {
        change->noise = NAN;
        change->verdict = new->runs > 0 ? PROF_VERDICT_NEW : PROF_VERDICT_GONE;
        return;
    }
    /* At the new number of calls, so that a longer run does not look like a slower one. */
    if (rule->statistic != PROF_STAT_CALLS && rule->statistic != PROF_STAT_TOTAL &&
        new[PROF_FIGURE_MEAN].mean > 0)
        change->time_change = new[PROF_FIGURE_TOTAL].mean *(1 - base[PROF_FIGURE_MEAN].mean /
                                                                    new[PROF_FIGURE_MEAN].mean);
    change->noise = prof_noise_between(noise, &base[PROF_FIGURE_CHOSEN], &new[PROF_FIGURE_CHOSEN]);
    if (rise > change->noise)
        change->verdict = rise > limit ? PROF_VERDICT_REGRESSED : PROF_VERDICT_ROSE;
    else if (rise > (isnan(limit) ? 0 : limit))
        change->verdict = PROF_VERDICT_INCONCLUSIVE;
    else
        change->verdict =
            1 / (1 + rise) - 1 > change->noise ? PROF_VERDICT_FELL : PROF_VERDICT_SAME;
}

static int compare_changes(gconstpointer a, gconstpointer b)
{
    const ProfChange *first = *(ProfChange *const *)a, *second = *(ProfChange *const *)b;
    if (first->verdict != second->verdict)
        return first->verdict < second->verdict ? -1 : 1;
    if (fabs(first->time_change) != fabs(second->time_change))
        return fabs(first->time_change) > fabs(second->time_change) ? -1 : 1;
    int order = strcmp(first->path, second->path);
    return order ? order : (int)first->kind - (int)second->kind;
}

GPtrArray *prof_diff_judge(ProfDiff *diff, GError **error)
{
    for (GStrv pattern = diff->rule.patterns; pattern && *pattern; pattern++) {
        if (!g_hash_table_contains(diff->matched, *pattern)) {
            prof_set_invalid_data(error, "No path or name matches --only “%s”", *pattern);
            return NULL;
        }
    }
    prof_diff_match_renamed(diff->changes);
    g_autoptr(GPtrArray) changes = g_ptr_array_new();
    guint common = 0;
    GHashTableIter iter;
    ProfChange *change;
    for (g_hash_table_iter_init(&iter, diff->changes);
         g_hash_table_iter_next(&iter, NULL, (gpointer *)&change);) {
        for (ProfSide side = 0; side < PROF_SIDES; side++)
            summarize_side(diff, &change->sides[side], diff->runs[side]);
        const ProfRunStats *base = change->sides[PROF_SIDE_BASE].stats,
                           *new = change->sides[PROF_SIDE_NEW].stats;
        if (MAX(base[PROF_FIGURE_TOTAL].mean, new[PROF_FIGURE_TOTAL].mean) < diff->rule.min_time)
            continue;
        if (isnan(base[PROF_FIGURE_CHOSEN].mean + new[PROF_FIGURE_CHOSEN].mean)) {
            prof_set_invalid_data(
                error, "The p99 of “%s” is unknown, since a file has no histogram for it",
                change->path);
            return NULL;
        }
        common += prof_change_is_on_both_sides(change);
        g_ptr_array_add(changes, change);
    }
    if (common == 0) {
        prof_set_invalid_data(
            error, "%s",
            diff->rule.patterns || diff->rule.min_time > 0
                ? "BASE and NEW have no path in common that passes --only and --min-time"
                : "BASE and NEW have no path with finished calls in common");
        return NULL;
    }
    ProfNoise noise = prof_noise_for(common);
    for (guint i = 0; i < changes->len; i++)
        judge(changes->pdata[i], &noise, &diff->rule);
    g_ptr_array_sort(changes, compare_changes);
    return g_steal_pointer(&changes);
}
