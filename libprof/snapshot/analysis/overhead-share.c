#include "snapshot/analysis/overhead-share.h"

#include "snapshot/model/thread-states.h"

#define MAX_TOTAL_IN_OVERHEADS 20

static uint64_t count_calls_with_instruments(const ProfNode *zone)
{
    uint64_t count = 0;
    for (const ProfMetric *metric = prof_node_metrics(zone); metric; metric = metric->next)
        if (prof_metric_kind(metric) == PROF_METRIC_KIND_NESTED && metric->figures.count > count)
            count = metric->figures.count;
    return count;
}

bool prof_overhead_charge(ProfNode *merged, const ProfNode *zone, double inner, double *outer)
{
    if (zone->kind != PROF_KIND_ZONE)
        return true;
    const ProfOverhead *cost = &prof_node_run(zone)->overhead;
    double calls = (double)zone->figures->count;
    *outer += inner + calls * cost->around +
              (double)count_calls_with_instruments(zone) * cost->instruments;
    return prof_node_add_overhead(merged, (ProfNodeOverhead){calls * cost->inside, inner});
}

/* One slow call, such as one that was preempted, says nothing for the rest. But if the others too
 * add up to far more than their overhead, the zone has slow calls that are worth timing. */
static bool is_median_too_short(const ProfNode *node)
{
    const ProfFigures *calls = node->figures;
    double limit = 2 * prof_node_overhead(node).own / (double)calls->count;
    return calls->buckets && (double)calls->min <= limit &&
           (double)calls->total - (double)calls->max <=
               MAX_TOTAL_IN_OVERHEADS * prof_node_overhead(node).own &&
           (double)prof_figures_percentile(calls, 50) <= limit;
}

ProfOverheadVerdict prof_overhead_judge(const ProfNode *node)
{
    ProfNodeOverhead overhead = prof_node_overhead(node);
    if (node->time > 0 && 2 * (overhead.own + overhead.inner) >= (double)node->time)
        return overhead.inner > overhead.own ? PROF_OVERHEAD_FROM_INNER_ZONES
                                             : PROF_OVERHEAD_TOO_SHORT;
    return overhead.own > 0 && is_median_too_short(node) ? PROF_OVERHEAD_TOO_SHORT
                                                         : PROF_OVERHEAD_MINOR;
}
