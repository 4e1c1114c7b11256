#include "core/view/callers.h"

#include "core/base/out-of-memory.h"
#include "snapshot/analysis/merge.h"

#include <glib/gi18n.h>

/* Up to this many paths, one more level is worked out than is shown, so that expanding a row is
 * instant. */
#define MAX_PATHS_TO_LOOK_AHEAD 10000

typedef struct {
    ProfTree *tree;
    const ProfTree *by_name, *expanded;
    guint spare_levels;
} Inverter;

static void add_calls(const Inverter *self, ProfNode *row, const ProfNode *calls)
{
    /* A first-level row has the same calls as its row by name, so they share figures. */
    if (row->parent != row->root)
        prof_abort_if_false(prof_node_merge(row, calls));
    else if (!prof_node_has_calls(row))
        prof_abort_if_false(prof_node_merge(row, prof_merge_find_by_name(self->by_name, calls)));
    row->self += calls->self;
    /* A recursive call is inside one that has been counted. */
    if (row->visits++ == 0) {
        row->time += calls->time;
        prof_abort_if_false(prof_node_add_overhead(row, prof_node_overhead(calls)));
    } else if (row->parent != row->root) {
        prof_abort_if_false(prof_merge_discount_inner(row, calls));
    }
    row->lacks_items = true;
}

static void invert(const Inverter *self, ProfNode *group, const ProfNode *node)
{
    ProfNode *row = group;
    const ProfNode *expanded = self->expanded ? self->expanded->top : NULL;
    guint spare_levels = self->spare_levels;
    for (const ProfNode *caller = node; prof_node_has_calls(node) && caller != node->root;
         caller = caller->parent) {
        if (row != group &&
            !(expanded = prof_tree_find(self->expanded, expanded, row->kind, row->name)) &&
            spare_levels-- == 0) {
            row->is_collapsed = true;
            break;
        }
        /* A zone often has the name of the function that is next to it in the stack. */
        g_autofree char *marked = node->kind == PROF_KIND_FUNCTION && caller->kind == PROF_KIND_ZONE
                                      ? g_strdup_printf(_("%s (zone)"), caller->name)
                                      : NULL;
        row = prof_abort_if_null(
            prof_tree_child(self->tree, row, node->kind, marked ? marked : caller->name));
        add_calls(self, row, node);
    }
    PROF_FOR_EACH_CHILD (child, node)
        if (child->kind != PROF_KIND_VARIANT)
            invert(self, group, child);
    for (; row != group; row = row->parent)
        row->visits--;
}

ProfTree *prof_callers_invert(const ProfTree *by_path, const ProfTree *by_name,
                              const ProfTree *expanded, ProfPathTable *paths)
{
    ProfTree *tree = prof_abort_if_null(prof_tree_new_from(by_name, paths));
    PROF_FOR_EACH_CHILD (root, by_path->top) {
        ProfNode *group = prof_abort_if_null(
            prof_tree_child(tree, tree->top, root->kind, prof_track_group_name(root)));
        group->time += root->time;
        group->self += root->self;
        invert(&(Inverter){tree, by_name, expanded, by_path->node_count <= MAX_PATHS_TO_LOOK_AHEAD},
               group, root);
    }
    return tree;
}

/* Adds the names that lead from below `start` down to `node`. */
static ProfNode *add_names(ProfTree *tree, const ProfNode *start, const ProfNode *node)
{
    if (node == start)
        return tree->top;
    return prof_abort_if_null(
        prof_tree_child(tree, add_names(tree, start, node->parent), node->kind, node->name));
}

ProfTree *prof_callers_expand(const ProfTree *expanded, const ProfNode *row)
{
    ProfTree *tree = prof_abort_if_null(prof_tree_new(NULL));
    for (const ProfNode *each = expanded ? expanded->top : NULL; each; each = prof_node_next(each))
        add_names(tree, expanded->top, each);
    add_names(tree, row->root, row);
    return tree;
}
