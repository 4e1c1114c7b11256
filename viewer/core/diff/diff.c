#include "core/diff/diff.h"

#include "core/base/node-patterns.h"
#include "core/base/out-of-memory.h"
#include "snapshot/model/parsed-path.h"
#include "snapshot/model/tally.h"

static GHashTable *new_table(GDestroyNotify free_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

gboolean prof_diff_rule_is_of_samples(const ProfDiffRule *rule)
{
    return g_strcmp0(rule->metric, PROF_METRIC_SAMPLED_TIME) == 0 ||
           g_strcmp0(rule->metric, prof_tally_kind_metric(PROF_KIND_LINE)) == 0;
}

ProfDiff *prof_diff_new(ProfDiffRule rule)
{
    if (g_strcmp0(rule.metric, PROF_METRIC_TIME) == 0)
        rule.metric = NULL;
    /* Samples have no calls to take a mean of. */
    if (!rule.figures && prof_diff_rule_is_of_samples(&rule))
        rule.figures = PROF_FIGURE_BIT(TOTAL);
    ProfDiff diff = {.rule = rule,
                     .changes = new_table((GDestroyNotify)prof_change_free),
                     .matched = g_hash_table_new(NULL, NULL),
                     .ids = new_table(NULL),
                     .paths = {new_table(NULL), new_table(NULL)},
                     .metrics = {new_table(g_free), new_table(g_free)}};
    return g_memdup2(&diff, sizeof diff);
}

void prof_diff_free(ProfDiff *diff)
{
    g_hash_table_unref(diff->changes);
    g_hash_table_unref(diff->matched);
    g_hash_table_unref(diff->ids);
    for (ProfSide side = 0; side < PROF_SIDES; side++) {
        g_hash_table_unref(diff->paths[side]);
        g_hash_table_unref(diff->metrics[side]);
    }
    g_free(diff);
}

/* Functions are compared by their self time in each zone. By their stacks, one slower function
 * would be listed again for each of its callers, and a change of inlining would lose the match. */
static void merge_functions(ProfTree *tree, ProfNode *zone, const ProfNode *function)
{
    ProfNodeFields own = {.figures = {.count = prof_function_own_samples(function),
                                      .total = function->self,
                                      .missing = PROF_MISSING_ANY},
                          .location = prof_node_fields(function).location};
    if (own.figures.count > 0)
        prof_abort_if_false(prof_node_merge_fields(
            prof_abort_if_null(prof_tree_child(tree, zone, function->kind, function->name)), &own));
    PROF_FOR_EACH_CHILD (child, function)
        merge_functions(tree, zone, child);
}

/* A kernel's variants are added to the kernel itself: a variant's name includes its build, which
 * changes with the code, so it would not match on the other side. Functions that only a number
 * tells apart are added up too, since that follows the order of their first calls. */
static void merge_paths(ProfTree *tree, ProfNode *into, const ProfNode *from, const char *metric)
{
    PROF_FOR_EACH_CHILD (child, from) {
        if (child->kind == PROF_KIND_FUNCTION) {
            merge_functions(tree, into, child);
            continue;
        }
        g_autofree char *name =
            g_strndup(child->name, prof_name_length_without_number(child->name));
        ProfNode *merged = child->kind == PROF_KIND_VARIANT
                               ? into
                               : prof_abort_if_null(prof_tree_child(tree, into, child->kind, name));
        ProfNodeFields all = prof_node_fields(child),
                       fields = {.figures = all.figures,
                                 .values = all.values,
                                 .metrics = metric ? all.metrics : NULL,
                                 .location = all.location};
        prof_abort_if_false(prof_node_merge_fields(merged, &fields));
        merge_paths(tree, merged, child, metric);
    }
}

static void note_metric(GHashTable *metrics, const char *name, const char *unit)
{
    if (!g_hash_table_contains(metrics, name))
        g_hash_table_insert(metrics, g_strdup(name), g_strdup(unit));
}

static void note_metrics(GHashTable *metrics, const ProfNode *node)
{
    if (node->kind == PROF_KIND_COUNTER)
        note_metric(metrics, PROF_METRIC_VALUE, "");
    else if (prof_node_has_calls(node) && prof_kind_has_own_metric(node->kind))
        note_metric(metrics, prof_tally_metric(node), prof_tally_unit(node));
    else if (prof_node_has_calls(node))
        note_metric(metrics, PROF_METRIC_TIME, "ns");
    for (const ProfMetric *metric = prof_node_metrics(node); metric; metric = metric->next)
        if (metric->figures.count > 0)
            note_metric(metrics, metric->name, metric->unit);
}

static gboolean is_wanted(ProfDiff *diff, const ProfNode *node)
{
    gboolean matches = !diff->rule.patterns;
    for (GStrv pattern = diff->rule.patterns; pattern && *pattern; pattern++) {
        if (prof_node_matches(node, *pattern)) {
            g_hash_table_add(diff->matched, *pattern);
            matches = TRUE;
        }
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

static void add_series(ProfDiff *diff, ProfSide which, const ProfNode *node,
                       const ProfMetric *metric, const char *path)
{
    g_autofree char *key = g_strdup_printf("%d %s", node->kind, path);
    ProfChange *change = g_hash_table_lookup(diff->changes, key);
    if (!change) {
        change = change_new(node, path);
        g_hash_table_insert(diff->changes, g_steal_pointer(&key), change);
    }
    ProfDiffSide *side = &change->sides[which];
    if (!side->runs) {
        side->runs = g_array_new(FALSE, FALSE, sizeof(double));
        side->is_wanted = is_wanted(diff, node);
    }
    double figures[PROF_FIGURES];
    for (ProfDiffFigure each = 0; each < PROF_FIGURES; each++) {
        figures[each] = prof_run_figure(node, metric, each);
        side->errors_within[each] = prof_run_figure_error(node, metric, each);
    }
    g_array_append_vals(side->runs, figures, PROF_FIGURES);
    side->calls = figures[PROF_FIGURE_CALLS];
    side->location = g_quark_from_string(prof_node_fields(node).location);
}

static void add_node(ProfDiff *diff, ProfSide side, const ProfNode *node)
{
    const char *name = diff->rule.metric;
    const ProfMetric *metric = name ? prof_node_find_metric(node, name) : NULL;
    gboolean has_series =
        node->kind == PROF_KIND_COUNTER ? prof_diff_is_of_counters(diff) && prof_node_values(node)
        : prof_kind_has_own_metric(node->kind)
            ? prof_node_has_calls(node) && g_strcmp0(name, prof_tally_metric(node)) == 0
        : name ? metric != NULL
               : prof_node_has_calls(node);
    note_metrics(diff->metrics[side], node);
    /* Which functions were seen is partly chance, so they have no say in how zones are matched. */
    if (prof_kind_is_sampled(node->kind) && !has_series)
        return;
    g_autofree char *path = prof_abort_if_null(prof_node_dup_path(node));
    if (has_series)
        add_series(diff, side, node, metric, path);
    g_hash_table_add(diff->paths[side], g_steal_pointer(&path));
}

void prof_diff_add_run(ProfDiff *diff, ProfSide side, const ProfSnapshot *snapshot)
{
    ProfTree *tree = prof_abort_if_null(prof_tree_new(NULL));
    PROF_FOR_EACH_CHILD (track, snapshot->tracks->top)
        merge_paths(tree, prof_abort_if_null(prof_tree_child(tree, tree->top, track->kind, "")),
                    track, diff->rule.metric);
    prof_node_add_up(tree->top);
    for (const ProfNode *node = prof_node_next(tree->top); node; node = prof_node_next(node))
        if (node != node->root)
            add_node(diff, side, node);
    prof_tree_unref(tree);
    diff->runs[side]++;
    prof_deaths_add_run(&diff->deaths[side], snapshot);
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        guint sides = GPOINTER_TO_UINT(g_hash_table_lookup(diff->ids, run->id));
        g_hash_table_insert(diff->ids, g_strdup(run->id), GUINT_TO_POINTER(sides | 1U << side));
        diff->shared_processes += *run->id && sides & ~(1U << side);
        diff->processes[side]++;
        if (run->sample_source == PROF_SAMPLED_ELSEWHERE) {
            diff->mixes_units |=
                *diff->assumed_unit && !g_str_equal(diff->assumed_unit, run->program);
            g_strlcpy(diff->assumed_unit, run->program, sizeof diff->assumed_unit);
        }
        for (size_t i = 0; i < run->loss_count; i++)
            diff->losses[side] += run->losses[i].count;
    }
}
