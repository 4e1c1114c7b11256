#include "snapshot/model/self-time.h"

#include "snapshot/model/run.h"

#include <string.h>

/* Full coverage is too much to ask: a busy zone nearly always has a call open, and a reset can cost
 * it a measurement. */
bool prof_node_is_covered_by(const ProfNode *node, const ProfFigures *metric)
{
    const ProfFigures *time = node->figures;
    return metric && metric->count >= time->count - time->count / 100 &&
           time->open <= time->total / 10;
}

bool prof_node_is_per_iteration(const ProfNode *node)
{
    const char *metric = prof_node_tree(node)->metric;
    return metric && strcmp(metric, PROF_METRIC_ITERATION_TIME) == 0;
}

static ProfU128 at_least_zero(ProfU128 difference)
{
    return difference >> 127 ? 0 : difference;
}

static ProfU128 self_from(ProfU128 whole, ProfU128 inside, const ProfFigures *figures)
{
    return at_least_zero(whole - inside + (ProfU128)figures->self_shift);
}

static ProfU128 whole_of(const ProfNode *node)
{
    return at_least_zero(node->figures->total + node->figures->open - node->figures->earlier);
}

/* A zone's shift is positive if tasks are filed under it. */
static bool is_among_tasks(const ProfNode *node)
{
    do
        node = node->parent;
    while (node->kind == PROF_KIND_ZONE && node->figures->self_shift <= 0);
    return node->kind == PROF_KIND_ZONE;
}

ProfU128 prof_node_time_in_inner_tasks(const ProfNode *node)
{
    ProfU128 rest =
        node->kind == PROF_KIND_ZONE && prof_node_details(node)->recursion_depth == 0
            ? at_least_zero(whole_of(node) - node->self - prof_node_sum_of_children(node))
            : 0;
    return rest > 0 && is_among_tasks(node) ? rest : 0;
}

static ProfU128 remainder_of(const ProfNode *node)
{
    return at_least_zero(prof_node_sum_inside(node, NULL) - (ProfU128)node->figures->self_shift);
}

static bool is_part_of_parent(const ProfNode *node)
{
    return node->kind == PROF_KIND_FUNCTION ? node->parent->kind == PROF_KIND_FUNCTION
                                            : node->kind != PROF_KIND_SPAN;
}

ProfU128 prof_node_sum_inside(const ProfNode *node, const ProfMetric *metric)
{
    ProfU128 inside = 0;
    PROF_FOR_EACH_CHILD (child, node) {
        const ProfFigures *figures = metric ? prof_node_metric(child, metric->name) : NULL;
        if (figures)
            inside += figures->total;
        else if (!metric && child->kind == PROF_KIND_ZONE && !prof_node_has_calls(child))
            inside += remainder_of(child);
        else if (!metric && is_part_of_parent(child))
            inside += child->kind == PROF_KIND_ZONE ? whole_of(child) : child->time;
    }
    return inside;
}

bool prof_node_self_of(const ProfNode *node, const ProfMetric *metric, ProfU128 *self)
{
    *self = metric ? self_from(metric->figures.total, prof_node_sum_inside(node, metric),
                               &metric->figures)
                   : node->self;
    if (!metric)
        return node->kind != PROF_KIND_SPAN && node->kind != PROF_KIND_COUNTER &&
               !prof_kind_is_tally(node->kind);
    return node->kind == PROF_KIND_ZONE && prof_metric_nests(prof_metric_kind(metric));
}

bool prof_node_knows_self(const ProfNode *node)
{
    return prof_node_has_calls(node) &&
           (node->figures->open_calls == 0 || prof_node_run(node)->state != PROF_RUN_DIED);
}

ProfU128 prof_node_sum_of_children(const ProfNode *node)
{
    ProfU128 sum = 0;
    PROF_FOR_EACH_CHILD (child, node)
        sum += is_part_of_parent(child) ? child->time : 0;
    return sum;
}

ProfU128 prof_node_sum_of_functions(const ProfNode *node)
{
    ProfU128 sum = 0;
    PROF_FOR_EACH_CHILD (child, node)
        sum += child->kind == PROF_KIND_FUNCTION ? child->time : 0;
    return sum;
}

uint64_t prof_function_own_samples(const ProfNode *function)
{
    uint64_t own = function->figures->count;
    PROF_FOR_EACH_CHILD (child, function)
        own -= child->figures->count < own ? child->figures->count : own;
    return own;
}

const ProfNode *prof_function_zone(const ProfNode *function)
{
    while (function->kind == PROF_KIND_FUNCTION)
        function = function->parent;
    return function->kind == PROF_KIND_ZONE ? function : NULL;
}

void prof_node_add_up(ProfNode *node)
{
    if (prof_kind_is_tally(node->kind))
        return;
    for (ProfNode *child = node->first_child; child; child = child->next_sibling)
        prof_node_add_up(child);
    if (!prof_node_has_calls(node)) {
        node->time =
            node->kind == PROF_KIND_THREAD ? remainder_of(node) : prof_node_sum_of_children(node);
        /* A kernel's children are variants, whose time is the kernel's own. */
        node->self = prof_kind_is_command(node->kind) ? node->time
                     : node->kind == PROF_KIND_THREAD ? prof_node_sum_of_functions(node)
                                                      : 0;
        return;
    }
    if (prof_node_tree(node)->metric_kind == PROF_METRIC_KIND_OWN) {
        node->self = whole_of(node);
        node->time = node->self + prof_node_sum_of_children(node);
        return;
    }
    node->self = self_from(whole_of(node),
                           prof_kind_is_command(node->kind) ? 0 : prof_node_sum_inside(node, NULL),
                           node->figures);
    node->time = whole_of(node) - prof_node_time_in_inner_tasks(node);
}
