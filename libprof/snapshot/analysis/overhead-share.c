#include "snapshot/analysis/overhead-share.h"

#include "snapshot/model/run.h"

static uint64_t count_calls_with_instruments(const ProfNode *zone)
{
    uint64_t count = 0;
    for (const ProfMetric *metric = zone->metrics; metric; metric = metric->next)
        if (prof_metric_nests(metric->name) && metric->figures.count > count)
            count = metric->figures.count;
    return count;
}

double prof_overhead_charge(ProfNode *merged, const ProfNode *zone, double inner)
{
    if (zone->kind != PROF_KIND_ZONE)
        return 0;
    const ProfOverhead *cost = &zone->root->run->overhead;
    double calls = (double)zone->figures.count;
    merged->own_overhead += calls * cost->inside;
    merged->inner_overhead += inner;
    return inner + calls * cost->around +
           (double)count_calls_with_instruments(zone) * cost->instruments;
}

/* One slow call, such as one that was preempted, says nothing for the rest. */
static bool is_median_too_short(const ProfNode *node)
{
    const ProfFigures *calls = &node->figures;
    double limit = 2 * node->own_overhead / (double)calls->count;
    return calls->bucket_count > 0 && (double)calls->min <= limit &&
           (double)prof_figures_percentile(calls, 50) <= limit;
}

ProfOverheadVerdict prof_overhead_judge(const ProfNode *node)
{
    if (node->time > 0 && 2 * (node->own_overhead + node->inner_overhead) >= (double)node->time)
        return node->inner_overhead > node->own_overhead ? PROF_OVERHEAD_CROWDED
                                                         : PROF_OVERHEAD_TOO_SHORT;
    return node->own_overhead > 0 && is_median_too_short(node) ? PROF_OVERHEAD_TOO_SHORT
                                                               : PROF_OVERHEAD_MINOR;
}
