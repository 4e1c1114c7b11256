#include "snapshot/analysis/query.h"

#include "snapshot/analysis/statistic.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *metric;
    ProfFigures figures;
    ProfValues values;
    double self;
    bool is_out_of_memory;
} Sum;

static const ProfNode *find(const ProfTree *tree, const ProfNode *root, const ProfParsedPath *path,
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
        !prof_figures_merge(&sum->figures, metric ? &metric->figures : node->figures);
    if (prof_node_values(node))
        prof_values_merge(&sum->values, prof_node_values(node));
    ProfU128 self;
    sum->self += prof_node_self_of(node, metric, &self) ? (double)self : NAN;
}

static void fill_in(ProfStats *stats, const Sum *sum, ProfKind kind)
{
    const ProfFigures *figures = &sum->figures;
    const ProfValues *values = kind == PROF_KIND_COUNTER ? &sum->values : NULL;
    bool may_be_open = kind == PROF_KIND_ZONE && strcmp(sum->metric, PROF_METRIC_TIME) == 0;
    *stats = (ProfStats){
        .count = figures->count,
        .total = values ? (double)values->total : (double)figures->total,
        .self = sum->self,
        .min = (double)prof_series_statistic(figures, values, PROF_STAT_MIN),
        .max = (double)prof_series_statistic(figures, values, PROF_STAT_MAX),
        .mean = (double)prof_series_statistic(figures, values, PROF_STAT_MEAN),
        .stddev = (double)prof_series_statistic(figures, values, PROF_STAT_STDDEV),
        .trimmed_mean = (double)prof_series_statistic(figures, values, PROF_STAT_TRIMMED_MEAN),
        .p50 = (double)prof_series_statistic(figures, values, PROF_STAT_P50),
        .p90 = (double)prof_series_statistic(figures, values, PROF_STAT_P90),
        .p99 = (double)prof_series_statistic(figures, values, PROF_STAT_P99),
        .items = figures->items,
        .open = may_be_open ? (double)figures->open : NAN,
        .exact = !figures->inexact,
    };
}

int prof_snapshot_query(const ProfSnapshot *snapshot, const ProfParsedPath *path,
                        const char *metric, ProfStats *stats)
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
