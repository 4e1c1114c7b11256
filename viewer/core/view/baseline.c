#include "core/view/baseline.h"

#include "core/base/out-of-memory.h"

/* Gives `node` its baseline `old`, and does the same for their children of equal name and kind. */
static void link_nodes(ProfNode *node, const ProfTree *baseline, const ProfNode *old)
{
    prof_abort_if_false(prof_node_set_baseline(node, old));
    for (ProfNode *child = node->first_child; child; child = child->next_sibling) {
        const ProfNode *match = prof_tree_find(baseline, old, child->kind, child->name);
        if (match)
            link_nodes(child, baseline, match);
    }
}

static ProfNode *first_root(const ProfTree *tree, ProfKind kind)
{
    ProfNode *root = tree->top->first_child;
    while (root && root->kind != kind)
        root = root->next_sibling;
    return root;
}

static void link_renamed_root(ProfTree *tree, const ProfTree *baseline, ProfKind kind)
{
    ProfNode *root = first_root(tree, kind);
    const ProfNode *old = first_root(baseline, kind);
    if (root && old && !prof_node_baseline(root) &&
        !prof_tree_find(tree, tree->top, kind, old->name))
        link_nodes(root, baseline, old);
}

ProfDifference prof_compare_trees(ProfTree *tree, const ProfTree *baseline, bool is_another_run)
{
    link_nodes(tree->top, baseline, baseline->top);
    if (is_another_run) {
        link_renamed_root(tree, baseline, PROF_KIND_THREAD);
        link_renamed_root(tree, baseline, PROF_KIND_DEVICE);
    }
    ProfDifference difference = {0};
    for (const ProfNode *node = baseline->top; node; node = prof_node_next(node))
        difference.gone += prof_node_has_calls(node);
    for (const ProfNode *node = tree->top; node; node = prof_node_next(node)) {
        const ProfNode *old = prof_node_baseline(node);
        bool had_calls = old && prof_node_has_calls(old);
        difference.added += prof_node_has_calls(node) && !had_calls;
        difference.gone -= prof_node_has_calls(node) && had_calls;
    }
    return difference;
}
