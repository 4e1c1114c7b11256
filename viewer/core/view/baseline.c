#include "core/view/baseline.h"

static void link_children(ProfNode *node, const ProfTree *baseline)
{
    for (ProfNode *child = node->first_child; child; child = child->next_sibling) {
        child->baseline = prof_tree_find(baseline, node->baseline, child->kind, child->name);
        if (child->baseline)
            link_children(child, baseline);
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
    if (root && old && !root->baseline && !prof_tree_find(tree, tree->top, kind, old->name)) {
        root->baseline = old;
        link_children(root, baseline);
    }
}

ProfDifference prof_compare_trees(ProfTree *tree, const ProfTree *baseline, bool is_another_run)
{
    tree->top->baseline = baseline->top;
    link_children(tree->top, baseline);
    if (is_another_run) {
        link_renamed_root(tree, baseline, PROF_KIND_THREAD);
        link_renamed_root(tree, baseline, PROF_KIND_DEVICE);
    }
    ProfDifference difference = {0};
    for (const ProfNode *node = baseline->top; node; node = prof_node_next(node))
        difference.gone += prof_node_has_calls(node);
    for (const ProfNode *node = tree->top; node; node = prof_node_next(node)) {
        bool had_calls = node->baseline && prof_node_has_calls(node->baseline);
        difference.added += prof_node_has_calls(node) && !had_calls;
        difference.gone -= prof_node_has_calls(node) && had_calls;
    }
    return difference;
}
