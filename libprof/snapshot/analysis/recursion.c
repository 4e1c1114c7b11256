#include "snapshot/analysis/recursion.h"

#include "snapshot/analysis/merge.h"

#include <string.h>

bool prof_node_can_recurse(const ProfNode *node)
{
    /* A name in brackets stands for any number of functions. */
    if (node->kind == PROF_KIND_FUNCTION)
        return *node->name != '(' || node->name[strlen(node->name) - 1] != ')' ||
               strstr(node->name, "::");
    return node->kind == PROF_KIND_ZONE || node->kind == PROF_KIND_PATH;
}

/* `row` or the nearest row around it that has the name of `node`, or NULL. */
static ProfNode *find_namesake(ProfNode *row, const ProfNode *node)
{
    if (!prof_node_can_recurse(node))
        return NULL;
    for (; row->kind == node->kind; row = row->parent)
        if (*row->name == *node->name && strcmp(row->name, node->name) == 0)
            return row;
    return NULL;
}

static bool has_recursion(const ProfTree *tree)
{
    for (const ProfNode *node = tree->top; (node = prof_node_next(node));)
        if (find_namesake(node->parent, node))
            return true;
    return false;
}

static bool note_depth(ProfNode *row)
{
    ProfNodeDetails *details = prof_node_edit_details(row);
    if (details && details->recursion_depth < row->visits)
        details->recursion_depth = row->visits;
    return details != NULL;
}

/* The times may wrap around until all calls have been added. */
static bool take_out(ProfNode *row, const ProfNode *call)
{
    const ProfFigures *cpu_time = prof_node_metric(call, PROF_METRIC_CPU_TIME);
    ProfNodeOverhead overhead = prof_node_overhead(call);
    row->time -= call->time;
    if (!note_depth(row) || !prof_merge_discount_inner(row, call))
        return false;
    prof_node_edit_details(row)->nested_cpu_time += cpu_time ? cpu_time->total : 0;
    return prof_node_add_overhead(row, (ProfNodeOverhead){.inner = -overhead.own - overhead.inner});
}

/* The balance of a sum cannot be had from that of its parts, so only a row that is still one node's
 * time keeps it: see finish(). */
static bool add_balance(ProfNode *row, const ProfNode *node)
{
    const ProfNodeDetails *from = prof_node_details(node);
    if (from->threads.count == 0 && !from->balance.slowest)
        return true;
    ProfNodeDetails *details = prof_node_edit_details(row);
    ProfU128 *balanced_time = prof_node_scratch(row, sizeof *balanced_time);
    if (!details || !balanced_time)
        return false;
    if (node->time > *balanced_time) {
        details->threads = from->threads;
        details->balance = from->balance;
        *balanced_time = node->time;
    }
    return true;
}

static bool add_calls(ProfNode *row, const ProfNode *node)
{
    row->time += node->time;
    row->self += node->self;
    return prof_node_merge(row, node) && prof_node_add_overhead(row, prof_node_overhead(node)) &&
           add_balance(row, node);
}

static bool finish(ProfNode *row)
{
    /* A live snapshot reads an inner call a little after the one around it. */
    if (row->time >> 127)
        row->time = 0;
    if (row->figures->open >> 127)
        prof_node_edit_data(row)->figures.open = 0;
    const ProfNodeDetails *has = prof_node_details(row);
    /* A rare way back, as through a finalizer, changes no figure as it is shown. */
    ProfU128 whole = row->figures->total + row->figures->open;
    if (has->recursion_depth == 1 && row->figures->open_calls == 0 &&
        row->time >= whole - whole / 1000)
        prof_node_edit_details(row)->recursion_depth = 0;
    if (has->threads.count > 0 || has->balance.slowest) {
        const ProfU128 *balanced_time = prof_node_scratch(row, sizeof *balanced_time);
        ProfNodeDetails *details = prof_node_edit_details(row);
        if (!balanced_time)
            return false;
        if (*balanced_time != row->time) {
            details->threads = (ProfThreadBalance){.count = details->threads.count};
            details->balance = (ProfBalance){0};
        }
    }
    return true;
}

static bool fold(ProfTree *tree, ProfNode *outer, const ProfNode *node)
{
    ProfNode *namesake = find_namesake(outer, node);
    ProfNode *row = namesake ? namesake : prof_tree_child(tree, outer, node->kind, node->name);
    bool ok = row && add_calls(row, node);
    for (ProfNode *each = outer; ok && namesake && each != namesake->parent; each = each->parent)
        ok = take_out(each, node);
    if (!ok || (++row->visits > 1 && !note_depth(row)))
        return false;
    PROF_FOR_EACH_CHILD (child, node)
        ok = ok && fold(tree, row, child);
    row->visits--;
    return ok;
}

ProfTree *prof_recursion_fold(const ProfTree *by_path)
{
    if (!has_recursion(by_path))
        return prof_tree_ref(by_path);
    ProfTree *tree = prof_tree_new_from(by_path, by_path->paths);
    bool ok = tree != NULL;
    PROF_FOR_EACH_CHILD (root, by_path->top)
        ok = ok && fold(tree, tree->top, root) &&
             prof_track_add_capacity(tree->top->last_child, root);
    for (const ProfNode *row = ok ? tree->top : NULL; ok && (row = prof_node_next(row));)
        ok = finish((ProfNode *)row);
    if (!ok) {
        prof_tree_unref(tree);
        return NULL;
    }
    tree->ranks = by_path->ranks;
    tree->top->time = by_path->top->time;
    return tree;
}
