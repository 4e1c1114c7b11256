/* Divides a node's time, or another metric, between the node itself and its children.
 *
 * A zone's self is its whole, less its children's, plus its `self_shift`. A zone with no calls has
 * no self: what its children took, less its shift, counts against the zone above it. A thread's
 * time is that same remainder, and so the sum of its zones' selves.
 *
 * Sampled functions change none of that. They divide up the self of the zone above them, and since
 * they are estimates, they may add up to more. */
#pragma once

#include "snapshot/model/tree.h"

/* Whether the tree's figures are sums per iteration rather than calls. */
bool prof_node_is_per_iteration(const ProfNode *node);

/* Whether `metric` (nullable), one of the node's metrics, was measured for nearly all of the node's
 * time. */
bool prof_node_is_covered_by(const ProfNode *node, const ProfFigures *metric);

/* The total of `metric`, or of time if that is NULL, over the node's children, as it counts against
 * the node's self. */
ProfU128 prof_node_sum_inside(const ProfNode *node, const ProfMetric *metric);

/* Gets the CSV's `self` column for one of a snapshot node's metrics, or for time if `metric` is
 * NULL. False if that column does not apply. */
bool prof_node_self_of(const ProfNode *node, const ProfMetric *metric, ProfU128 *self);

/* False with no calls, or with open ones in a run that died: it does not say how long they lasted.
 */
bool prof_node_knows_self(const ProfNode *node);

/* For a zone among tasks: how long other tasks ran inside it. That is left out of its `time`, or it
 * would show twice. */
ProfU128 prof_node_time_in_inner_tasks(const ProfNode *node);

/* The sum of the children's `time`, without spans, and without a zone's or thread's functions. */
ProfU128 prof_node_sum_of_children(const ProfNode *node);

/* The sum of the `time` of those children that are functions. */
ProfU128 prof_node_sum_of_functions(const ProfNode *node);

/* A root's time, and what was sampled outside its zones. */
static inline ProfU128 prof_root_whole(const ProfNode *root)
{
    return root->time + root->self;
}

/* How many samples a function's `self` rests on. */
uint64_t prof_function_own_samples(const ProfNode *function);

/* Returns (transfer none) (nullable) the innermost zone around a function. */
const ProfNode *prof_function_zone(const ProfNode *function);

/* Works out `time` and `self` for `node` and all below it. */
void prof_node_add_up(ProfNode *node);
