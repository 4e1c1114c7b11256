#include "snapshot/model/self-time.h"

#include <string.h>

/* Full coverage is too much to ask: a busy zone nearly always has a call open, and a reset can cost
 * it a measurement. */
bool prof_node_is_covered_by(const ProfNode *node, const ProfFigures *metric)
{
    const ProfFigures *time = node->figures;
    return metric && metric->count >= time->count - time->count / 100 &&
           time->open <= time->total / 10;
}

bool prof_metric_nests(const char *name)
{
    return !name || (strcmp(name, PROF_METRIC_ITERATION_TIME) != 0 &&
                     strcmp(name, PROF_METRIC_NOTED_TIME) != 0);
}

bool prof_node_is_per_iteration(const ProfNode *node)
{
    const char *metric = prof_node_tree(node)->metric;
    return metric && strcmp(metric, PROF_METRIC_ITERATION_TIME) == 0;
}

static ProfU128 self_from(ProfU128 whole, ProfU128 inside, const ProfFigures *figures)
{
    __extension__ __int128 self = (__int128)(whole - inside + (ProfU128)figures->self_shift);
    return self > 0 ? (ProfU128)self : 0;
}

ProfU128 prof_node_sum_inside(const ProfNode *node, const ProfMetric *metric)
{
    ProfU128 inside = 0;
    PROF_FOR_EACH_CHILD (child, node) {
        const ProfFigures *figures = metric ? prof_node_metric(child, metric->name) : NULL;
        if (figures)
            inside += figures->total;
        else if (!metric && child->kind != PROF_KIND_SPAN)
            inside += child->time;
    }
    return inside;
}

bool prof_node_self_of(const ProfNode *node, const ProfMetric *metric, ProfU128 *self)
{
    *self = metric ? self_from(metric->figures.total, prof_node_sum_inside(node, metric),
                               &metric->figures)
                   : node->self;
    if (!metric)
        return node->kind != PROF_KIND_SPAN && node->kind != PROF_KIND_COUNTER;
    return node->kind == PROF_KIND_ZONE && prof_metric_nests(metric->name);
}

void prof_node_add_up(ProfNode *node)
{
    for (ProfNode *child = node->first_child; child; child = child->next_sibling)
        prof_node_add_up(child);
    ProfU128 inside = prof_node_sum_inside(node, NULL);
    ProfU128 whole = node->figures->total + node->figures->open, earlier = node->figures->earlier;
    node->time = !prof_node_has_calls(node) ? inside : whole > earlier ? whole - earlier : 0;
    if (prof_kind_is_command(node->kind))
        inside = 0; /* a kernel's children are variants, whose time is the kernel's own */
    node->self = self_from(node->time, inside, node->figures);
}
