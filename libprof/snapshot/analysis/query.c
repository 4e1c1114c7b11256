#include "snapshot/analysis/query.h"

#include "snapshot/analysis/statistic.h"
#include "snapshot/text/name-forms.h"

#include <math.h>
#include <string.h>

typedef struct {
    const ProfParsedPath *path;
    ProfKind kind;
    bool takes_short_names;
    const char *metric;
    ProfFigures figures;
    ProfValues values;
    double self;
    bool is_out_of_memory;
} Sum;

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

/* Adds what matches below `parent`, which has matched the first `depth` names. */
static void add_matches(Sum *sum, const ProfNode *parent, size_t depth)
{
    ProfKind outer = parent->root->kind == PROF_KIND_THREAD ? PROF_KIND_ZONE : PROF_KIND_PATH;
    bool is_last = depth + 1 == sum->path->count;
    const char *wanted = sum->path->names[depth];
    PROF_FOR_EACH_CHILD (node, parent) {
        if (node->kind != (is_last ? sum->kind : outer) ||
            !(sum->takes_short_names ? prof_name_has_form(node->name, wanted)
                                     : strcmp(node->name, wanted) == 0))
            continue;
        if (is_last)
            add(sum, node);
        else
            add_matches(sum, node, depth + 1);
    }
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
        .p999 = (double)prof_series_statistic(figures, values, PROF_STAT_P999),
        .first = (double)prof_series_statistic(figures, values, PROF_STAT_FIRST),
    };
}

int prof_snapshot_query(const ProfSnapshot *snapshot, const ProfParsedPath *path,
                        const char *metric, ProfStats *stats)
{
    static const ProfKind kinds[] = {PROF_KIND_ZONE,     PROF_KIND_SPAN,    PROF_KIND_KERNEL,
                                     PROF_KIND_TRANSFER, PROF_KIND_COMMAND, PROF_KIND_COUNTER};
    const size_t kind_count = sizeof kinds / sizeof *kinds;
    /* Short names count only if no path is spelled exactly so. */
    for (size_t i = 0; i < 2 * kind_count; i++) {
        Sum sum = {path, kinds[i % kind_count], i >= kind_count, .metric = metric};
        PROF_FOR_EACH_CHILD (root, snapshot->tracks->top)
            add_matches(&sum, root, 0);
        if (sum.figures.count == 0 && sum.figures.open_calls == 0)
            continue;
        if (!sum.is_out_of_memory)
            fill_in(stats, &sum, sum.kind);
        prof_figures_clear(&sum.figures);
        return sum.is_out_of_memory ? -ENOMEM : 0;
    }
    return -ENOENT;
}
