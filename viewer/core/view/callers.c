#include "core/view/callers.h"

#include "core/base/out-of-memory.h"
#include "snapshot/analysis/merge.h"
#include "snapshot/analysis/overhead-share.h"

/* Each path counts once at every level, so a large tree gets fewer. */
#define MAX_LEVELS 32
#define MAX_NODES 500000

static void invert(ProfTree *tree, ProfNode *group, const ProfNode *node, size_t levels)
{
    ProfNode *last = group;
    const ProfNode *caller = prof_node_has_calls(node) ? node : node->root;
    for (size_t level = 0; level < levels && caller != node->root; level++) {
        last = prof_abort_if_null(prof_tree_child(tree, last, node->kind, caller->name));
        prof_abort_if_false(prof_node_merge(last, node));
        last->self += node->self;
        /* A recursive call is inside one that has been counted. */
        if (last->visits++ == 0) {
            last->time += node->time;
            prof_overhead_add(last, node);
        }
        last->lacks_items = true;
        caller = caller->parent;
    }
    PROF_FOR_EACH_CHILD (child, node)
        if (child->kind != PROF_KIND_VARIANT)
            invert(tree, group, child, levels);
    for (; last != group; last = last->parent)
        last->visits--;
}

ProfTree *prof_callers_invert(const ProfTree *by_path)
{
    ProfTree *tree = prof_abort_if_null(prof_tree_new());
    tree->top->metric = by_path->top->metric;
    tree->top->unit = by_path->top->unit;
    size_t levels = CLAMP(MAX_NODES / (by_path->node_count + 1), 2, MAX_LEVELS);
    PROF_FOR_EACH_CHILD (root, by_path->top) {
        ProfNode *group = prof_abort_if_null(
            prof_tree_child(tree, tree->top, root->kind, prof_merge_group_name(root)));
        group->time += root->time;
        invert(tree, group, root, levels);
    }
    return tree;
}
