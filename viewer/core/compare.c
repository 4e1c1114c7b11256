#include "core/compare.h"

#include <glib.h>

static void link_children(ProfNode *node, const ProfTree *baseline)
{
    for (ProfNode *child = node->first_child; child; child = child->next_sibling) {
        child->baseline = prof_tree_find(baseline, node->baseline, child->kind, child->name);
        if (child->baseline)
            link_children(child, baseline);
    }
}

static void link_roots(ProfTree *tree, const ProfTree *baseline)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (ProfNode *root = tree->top->first_child; root; root = root->next_sibling) {
        root->baseline = prof_tree_find(baseline, baseline->top, root->kind, root->name);
        g_hash_table_add(taken, (gpointer)root->baseline);
    }
    for (ProfNode *root = tree->top->first_child; root; root = root->next_sibling) {
        for (ProfNode *other = baseline->top->first_child; other && !root->baseline;
             other = other->next_sibling)
            if (other->kind == root->kind && g_hash_table_add(taken, other))
                root->baseline = other;
        if (root->baseline)
            link_children(root, baseline);
    }
}

ProfDifference prof_compare_trees(ProfTree *tree, const ProfTree *baseline)
{
    tree->top->baseline = baseline->top;
    link_roots(tree, baseline);
    ProfDifference difference = {0};
    for (const ProfNode *node = baseline->top; node; node = prof_node_next(node))
        difference.gone += prof_node_has_calls(node);
    for (const ProfNode *node = tree->top; node; node = prof_node_next(node)) {
        gboolean had_calls = node->baseline && prof_node_has_calls(node->baseline);
        difference.added += prof_node_has_calls(node) && !had_calls;
        difference.gone -= prof_node_has_calls(node) && had_calls;
    }
    return difference;
}
