#include "snapshot/model/thread-states.h"

#include "snapshot/model/self-time.h"

#include <math.h>

/* Less than this is a handful of samples. */
#define LEAST_ESTIMATE_NS 10e6

const char *prof_state_metric(ProfThreadState state)
{
    static const char *const names[PROF_THREAD_STATES] = {
        [PROF_THREAD_RUNNING] = PROF_METRIC_RUNNING_TIME,
        [PROF_THREAD_RUNNABLE] = PROF_METRIC_RUNNABLE_TIME,
        [PROF_THREAD_BLOCKED] = PROF_METRIC_BLOCKED_TIME,
    };
    return names[state];
}

bool prof_series_is_sum(const ProfNode *node, const ProfMetric *metric)
{
    return prof_kind_is_sampled(node->kind) ||
           (metric ? prof_metric_kind(metric) : prof_node_tree(node)->metric_kind) ==
               PROF_METRIC_KIND_STATE;
}

static ProfStateTimes read_times(const ProfNode *node, bool is_own)
{
    ProfStateTimes times = {0};
    for (ProfThreadState state = 0; state < PROF_THREAD_STATES; state++) {
        /* A tree that shows one state has it as its own figures, and among its metrics too. */
        const ProfMetric *metric = prof_node_find_metric(node, prof_state_metric(state));
        if (!metric || metric->is_namesake)
            continue;
        ProfU128 total = metric->figures.total;
        if (is_own)
            prof_node_self_of(node, metric, &total);
        times.sum += times.ns[state] = (double)total;
        times.is_estimate |= metric->figures.inexact;
    }
    return times;
}

ProfStateTimes prof_node_state_times(const ProfNode *node)
{
    return read_times(node, false);
}

ProfStateTimes prof_node_own_state_times(const ProfNode *node)
{
    return read_times(node, true);
}

/* Of their sum, not of the zone's time: estimates only approach that, and sampling may begin late.
 */
double prof_state_share(const ProfStateTimes *times, ProfThreadState state)
{
    return times->sum > (times->is_estimate ? LEAST_ESTIMATE_NS : 0) ? times->ns[state] / times->sum
                                                                     : NAN;
}

bool prof_node_discount_states(ProfNode *row, const ProfNode *inner)
{
    for (const ProfMetric *from = prof_node_metrics(inner); from; from = from->next) {
        if (prof_metric_kind(from) != PROF_METRIC_KIND_STATE)
            continue;
        if (!prof_node_edit_data(row))
            return false;
        ProfFigures *own = (ProfFigures *)prof_node_metric(row, from->name);
        if (own)
            own->total -= own->total < from->figures.total ? own->total : from->figures.total;
    }
    return true;
}
