#include "snapshot/read/read-waits.h"

#include "snapshot/model/self-time.h"
#include "snapshot/model/thread-states.h"

#include <math.h>

/* A running program's samples are older than its zones' figures, by less than this. */
#define MAX_LAG_NS 1000000000

/* Time with no samples is put down to the kernel if chance cannot explain it. */
#define KERNEL_STANDARD_ERRORS 4

typedef struct {
    uint64_t ns[PROF_THREAD_STATES];
    bool is_estimate;
} States;

bool prof_waits_add(ProfNode *node, const ProfSampleNode *state)
{
    States *own = prof_node_scratch(node, sizeof *own);
    if (own)
        own->ns[state->key] += state->ns;
    return own != NULL;
}

static bool knows_every_wait(const ProfSamplesHeader *samples)
{
    return samples->source == PROF_SAMPLED_BY_PERF && !samples->is_late && !samples->lacks_waits;
}

/* Perf events give an ordinary user no samples while a thread is in the kernel. */
static bool add_kernel_time(ProfNode *node, uint64_t running, const ProfSamplesHeader *samples)
{
    uint64_t sampled = (uint64_t)prof_node_sum_of_functions(node),
             rest = running > sampled ? running - sampled : 0;
    double doubt = KERNEL_STANDARD_ERRORS * sqrt((double)running * (double)samples->period);
    if (samples->dropped || samples->unjoined ||
        (double)rest <= doubt + (samples->is_final ? 0 : MAX_LAG_NS))
        return true;
    ProfNode *kernel =
        prof_tree_child(prof_node_tree(node), node, PROF_KIND_FUNCTION, PROF_IN_KERNEL);
    ProfNodeFields fields = {
        .figures = {.count = rest / samples->period, .total = rest, .missing = PROF_MISSING_ANY}};
    return kernel && prof_node_merge_fields(kernel, &fields);
}

static bool add_metrics(ProfNode *zone, States states, const ProfSamplesHeader *samples)
{
    bool ok = true;
    for (ProfThreadState state = 0; ok && state < PROF_THREAD_STATES; state++) {
        ProfMetric metric = {.name = prof_state_metric(state),
                             .unit = "ns",
                             .figures = {.count = zone->figures->count + zone->figures->open_calls,
                                         .total = states.ns[state],
                                         .inexact = states.is_estimate || !samples->is_final,
                                         .missing = PROF_MISSING_ANY}};
        ok = prof_node_merge_metric(zone, &metric);
    }
    return ok;
}

/* Estimates divide up the zone's exact time. If most of that escaped them, as on threads that could
 * not be followed, they say nothing about it. */
static void fit_to_self(States *states, double self)
{
    double sum = 0;
    for (ProfThreadState state = 0; state < PROF_THREAD_STATES; state++)
        sum += (double)states->ns[state];
    double scale = sum > 0 && 2 * sum >= self ? self / sum : 0;
    for (ProfThreadState state = 0; state < PROF_THREAD_STATES; state++)
        states->ns[state] = (uint64_t)((double)states->ns[state] * scale);
}

/* Adds the states of `node`, with those of the zones inside it, to `outer`. */
static bool add_up(ProfNode *node, const ProfSamplesHeader *samples, States *outer)
{
    States *own = prof_node_scratch(node, sizeof *own);
    if (!own)
        return false;
    States states = *own;
    *own = (States){0};
    uint64_t waited = states.ns[PROF_THREAD_RUNNABLE] + states.ns[PROF_THREAD_BLOCKED];
    uint64_t *running = &states.ns[PROF_THREAD_RUNNING];
    bool is_zone = node->kind == PROF_KIND_ZONE && prof_node_has_calls(node);
    bool knows_self = !samples->is_late && prof_node_knows_self(node);
    states.is_estimate = !knows_every_wait(samples) || !knows_self;
    if (is_zone && states.is_estimate)
        *running = (uint64_t)prof_node_sum_of_functions(node);
    else if (is_zone)
        *running = node->self > waited ? (uint64_t)node->self - waited : 0;

    bool ok = add_kernel_time(node, *running, samples);
    if (is_zone && states.is_estimate && knows_self && samples->is_final)
        fit_to_self(&states, (double)node->self);
    for (ProfNode *child = node->first_child; ok && child; child = child->next_sibling)
        if (child->kind == PROF_KIND_ZONE)
            ok = add_up(child, samples, &states);
    uint64_t sum = 0;
    for (ProfThreadState state = 0; state < PROF_THREAD_STATES; state++) {
        outer->ns[state] += states.ns[state];
        sum += states.ns[state];
    }
    return ok && (!is_zone || sum == 0 || add_metrics(node, states, samples));
}

bool prof_waits_add_up(ProfNode *root, const ProfSamplesHeader *samples)
{
    prof_node_add_up(root);
    return add_up(root, samples, &(States){0});
}
