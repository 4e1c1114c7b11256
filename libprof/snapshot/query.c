#include "snapshot/query.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *metric;
    ProfFigures figures;
    ProfValues values;
    double self;
    bool is_out_of_memory;
} Sum;

static const ProfNode *find(const ProfTree *tree, const ProfNode *root, const ProfPath *path,
                            ProfKind kind)
{
    ProfKind outer = root->kind == PROF_KIND_THREAD ? PROF_KIND_ZONE : PROF_KIND_PATH;
    const ProfNode *node = root;
    for (size_t i = 0; node && i < path->count; i++)
        node = prof_tree_find(tree, node, i + 1 < path->count ? outer : kind, path->names[i]);
    return node;
}

static void add(Sum *sum, const ProfNode *node)
{
    if (node->kind == PROF_KIND_KERNEL)
        PROF_FOR_EACH_CHILD (variant, node)
            add(sum, variant);

    bool is_counter = node->kind == PROF_KIND_COUNTER;
    bool is_own = strcmp(sum->metric, is_counter ? PROF_METRIC_VALUE : PROF_METRIC_TIME) == 0;
    const ProfMetric *metric = is_own ? NULL : prof_node_find_metric(node, sum->metric);
    if (!prof_node_has_calls(node) || (!is_own && !metric))
        return;
    sum->is_out_of_memory |=
        !prof_figures_merge(&sum->figures, metric ? &metric->figures : &node->figures);
    prof_values_merge(&sum->values, &node->values);
    ProfWide self;
    sum->self += prof_node_self_of(node, metric, &self) ? (double)self : NAN;
}

static void fill_in_figures(ProfStats *stats, const ProfFigures *figures)
{
    stats->total = (double)figures->total;
    if (figures->count == 0)
        return;
    stats->min = (double)figures->min;
    stats->max = (double)figures->max;
    stats->mean = (double)prof_figures_mean(figures);
    stats->stddev = (double)prof_figures_stddev(figures);
    stats->trimmed_mean = (double)prof_figures_trimmed_mean(figures);
    stats->p50 = (double)prof_figures_percentile(figures, 50);
    stats->p90 = (double)prof_figures_percentile(figures, 90);
    stats->p99 = (double)prof_figures_percentile(figures, 99);
}

static void fill_in_values(ProfStats *stats, const ProfValues *values)
{
    stats->total = (double)values->total;
    stats->min = values->min;
    stats->max = values->max;
    stats->mean = prof_values_mean(values);
    stats->stddev = prof_values_stddev(values);
    stats->trimmed_mean = prof_values_trimmed_mean(values);
}

static void fill_in(ProfStats *stats, const Sum *sum, ProfKind kind)
{
    bool may_be_open = kind == PROF_KIND_ZONE && strcmp(sum->metric, PROF_METRIC_TIME) == 0;
    *stats = (ProfStats){.count = sum->figures.count,
                         .self = sum->self,
                         .items = sum->figures.items,
                         .open = may_be_open ? (double)sum->figures.open : NAN,
                         .exact = !sum->figures.inexact};
    stats->min = stats->max = stats->mean = stats->stddev = stats->trimmed_mean = NAN;
    stats->p50 = stats->p90 = stats->p99 = NAN;
    if (kind == PROF_KIND_COUNTER)
        fill_in_values(stats, &sum->values);
    else
        fill_in_figures(stats, &sum->figures);
}

int prof_snapshot_query(const ProfSnapshot *snapshot, const ProfPath *path, const char *metric,
                        ProfStats *stats)
{
    static const ProfKind kinds[] = {PROF_KIND_ZONE,     PROF_KIND_SPAN,    PROF_KIND_KERNEL,
                                     PROF_KIND_TRANSFER, PROF_KIND_COMMAND, PROF_KIND_COUNTER};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        Sum sum = {.metric = metric};
        PROF_FOR_EACH_CHILD (root, snapshot->tracks->top) {
            const ProfNode *node = find(snapshot->tracks, root, path, kinds[i]);
            if (node)
                add(&sum, node);
        }
        if (sum.figures.count == 0 && sum.figures.open_calls == 0)
            continue;
        if (!sum.is_out_of_memory)
            fill_in(stats, &sum, kinds[i]);
        prof_figures_clear(&sum.figures);
        return sum.is_out_of_memory ? -ENOMEM : 0;
    }
    return -ENOENT;
}
