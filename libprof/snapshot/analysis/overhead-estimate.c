#include "snapshot/analysis/overhead-estimate.h"

#include <math.h>

#define MAX_FACTOR 5
#define STEPS 20 /* in a factor of 1 */
#define LEAST_CALLS 1000
#define LEAST_PATHS 10

/* How many calls suggest each factor. */
typedef struct {
    double calls[MAX_FACTOR * STEPS], sum;
    unsigned paths;
} Votes;

static double least_for_children(const ProfNode *node)
{
    double overhead = prof_node_overhead(node).inner;
    PROF_FOR_EACH_CHILD (child, node)
        overhead -= prof_node_overhead(child).own + prof_node_overhead(child).inner;
    return fmax(overhead, 0);
}

static double count_inner_calls(const ProfNode *node)
{
    double calls = 0;
    PROF_FOR_EACH_CHILD (child, node)
        calls += prof_kind_is_sampled(child->kind) ? 0 : (double)child->figures->count;
    return calls;
}

/* A larger factor than the most that is believable comes from real work. */
static void vote(Votes *votes, double factor, double calls)
{
    if (calls < LEAST_CALLS || !(factor < MAX_FACTOR))
        return;
    votes->calls[(int)(fmax(factor, 1) * STEPS)] += calls;
    votes->sum += calls;
    votes->paths++;
}

static double median_of(const Votes *votes)
{
    double seen = 0;
    int step = 0;
    while (step + 1 < MAX_FACTOR * STEPS && (seen += votes->calls[step]) < votes->sum / 2)
        step++;
    return votes->paths < LEAST_PATHS ? 1 : (double)step / STEPS;
}

ProfOverheadFactors prof_overhead_estimate_factors(const ProfTree *by_path)
{
    Votes leaves = {0}, others = {0};
    for (const ProfNode *node = by_path->top; (node = prof_node_next(node));)
        if (node->figures->is_instrumented && count_inner_calls(node) == 0 &&
            prof_node_overhead(node).own > 0)
            vote(&leaves, (double)node->self / prof_node_overhead(node).own,
                 (double)node->figures->count);
    double own = median_of(&leaves);
    for (const ProfNode *node = by_path->top; (node = prof_node_next(node));) {
        double least = node->figures->is_instrumented ? least_for_children(node) : 0;
        if (least > 0)
            vote(&others, ((double)node->self - own * prof_node_overhead(node).own) / least,
                 count_inner_calls(node));
    }
    return (ProfOverheadFactors){own, median_of(&others)};
}

double prof_overhead_estimate_in_self(const ProfNode *node, ProfOverheadFactors factors)
{
    return fmin(factors.own * prof_node_overhead(node).own +
                    factors.children * least_for_children(node),
                (double)node->self);
}
