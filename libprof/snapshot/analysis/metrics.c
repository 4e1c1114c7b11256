#include "snapshot/analysis/metrics.h"

#include "snapshot/model/thread-states.h"

#include <stdlib.h>
#include <string.h>

static bool add_to_list(ProfMetricList *list, const ProfMetric *metric, size_t likely_place)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->first_of_each[(likely_place + i) % list->count]->name, metric->name) == 0)
            return true;
    const ProfMetric **all = reallocarray(list->first_of_each, list->count + 1, sizeof *all);
    if (all) {
        all[list->count++] = metric;
        list->first_of_each = all;
    }
    return all != NULL;
}

bool prof_metrics_list(ProfMetricList *list, const ProfTree *tree)
{
    for (const ProfNode *node = tree->top; node; node = prof_node_next(node)) {
        size_t place = 0;
        for (const ProfMetric *metric = prof_node_metrics(node); metric; metric = metric->next)
            if (!add_to_list(list, metric, place++))
                return false;
    }
    return true;
}

void prof_metrics_clear(ProfMetricList *list)
{
    free(list->first_of_each);
    *list = (ProfMetricList){0};
}

/* A node on the path from the top to the current node. It is copied only once it, or a node below
 * it, turns out to have the metric. */
typedef struct Step {
    struct Step *outer;
    const ProfNode *node;
    ProfNode *copy;
} Step;

static int64_t shift_without_calls(const ProfNode *node, const char *name)
{
    for (const ProfMetric *metric = prof_node_metrics(node); metric; metric = metric->next)
        if (metric->figures.count == 0 && strcmp(metric->name, name) == 0)
            return metric->figures.self_shift;
    return 0;
}

static ProfNode *make_copy(ProfTree *tree, Step *step)
{
    if (step->copy || !make_copy(tree, step->outer))
        return step->copy;
    const ProfNode *node = step->node;
    ProfNode *copy = prof_tree_append(tree, step->outer->copy, node->kind, node->name);
    ProfNodeFields kept = {.figures = {.items = node->figures->items,
                                       .self_shift = shift_without_calls(node, tree->metric)}};
    if (!copy || ((kept.figures.items > 0 || kept.figures.self_shift) &&
                  !prof_node_merge_fields(copy, &kept)))
        return NULL;
    copy->is_partial = node->kind == PROF_KIND_ZONE && prof_node_has_calls(node) &&
                       tree->metric_kind == PROF_METRIC_KIND_NESTED &&
                       !prof_node_is_covered_by(node, prof_node_metric(node, tree->metric));
    return step->copy = copy;
}

static bool fill_copy(ProfNode *copy, const ProfNode *node, const ProfMetric *shown)
{
    ProfNodeFields swapped = prof_node_fields(node);
    ProfMetric time = {.next = swapped.metrics,
                       .name = PROF_METRIC_TIME,
                       .unit = "ns",
                       .figures = swapped.figures};
    swapped.metrics = &time;
    swapped.figures = shown->figures;
    /* A thread on which no sample met the zone has no states, but its calls count. */
    if (prof_metric_kind(shown) == PROF_METRIC_KIND_STATE)
        swapped.figures.count = node->figures->count + node->figures->open_calls;
    return copy && prof_node_merge_fields(copy, &swapped);
}

static bool project_children(ProfTree *tree, Step *parent)
{
    PROF_FOR_EACH_CHILD (node, parent->node) {
        Step step = {parent, node, NULL};
        const ProfMetric *shown = prof_node_find_metric(node, tree->metric);
        if (shown)
            tree->metric_kind = prof_metric_kind(shown);
        if ((shown && !fill_copy(make_copy(tree, &step), node, shown)) ||
            !project_children(tree, &step))
            return false;
    }
    return true;
}

ProfTree *prof_metrics_project(const ProfTree *by_path, const char *metric, const char *unit)
{
    ProfTree *tree = prof_tree_new(by_path->paths);
    if (!tree)
        return NULL;
    tree->metric = metric;
    tree->unit = unit;
    if (!project_children(tree, &(Step){NULL, by_path->top, tree->top})) {
        prof_tree_unref(tree);
        return NULL;
    }
    prof_node_add_up(tree->top);
    return tree;
}
