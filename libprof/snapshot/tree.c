#include "snapshot/tree.h"

#include "segment/hash.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_CHAIN_COUNT 64

static void free_node(ProfNode *node)
{
    for (ProfNode *child = node->first_child, *next; child; child = next) {
        next = child->next_sibling;
        free_node(child);
    }
    prof_figures_clear(&node->figures);
    free(node->location);
    free(node->sources);
    free(node->track_name);
    free(node);
}

ProfTree *prof_tree_new(void)
{
    ProfTree *tree = calloc(1, sizeof *tree);
    if (!tree)
        return NULL;
    tree->top = calloc(1, sizeof *tree->top + 1);
    tree->chain_count = FIRST_CHAIN_COUNT;
    tree->chains = calloc(tree->chain_count, sizeof(ProfNode *));
    if (tree->top && tree->chains)
        return tree;
    prof_tree_free(tree);
    return NULL;
}

void prof_tree_free(ProfTree *tree)
{
    if (!tree)
        return;
    if (tree->top)
        free_node(tree->top);
    free(tree->chains);
    free(tree);
}

static uint32_t hash_of(const ProfNode *parent, const char *name)
{
    return prof_hash_pair((uint32_t)(uintptr_t)parent, prof_hash_text(name));
}

static void chain_node(ProfNode **chains, size_t chain_count, ProfNode *node)
{
    ProfNode **chain = &chains[node->hash & (chain_count - 1)];
    node->hash_next = *chain;
    *chain = node;
}

static void grow_chains(ProfTree *tree)
{
    size_t count = tree->chain_count * 4;
    ProfNode **chains = calloc(count, sizeof(ProfNode *));
    if (!chains)
        return;
    for (size_t i = 0; i < tree->chain_count; i++) {
        for (ProfNode *node = tree->chains[i], *next; node; node = next) {
            next = node->hash_next;
            chain_node(chains, count, node);
        }
    }
    free(tree->chains);
    tree->chains = chains;
    tree->chain_count = count;
}

ProfNode *prof_tree_find(const ProfTree *tree, const ProfNode *parent, ProfKind kind,
                         const char *name)
{
    ProfNode *node = tree->chains[hash_of(parent, name) & (tree->chain_count - 1)];
    while (node && (node->parent != parent || node->kind != kind || strcmp(node->name, name) != 0))
        node = node->hash_next;
    return node;
}

ProfNode *prof_tree_append(ProfTree *tree, ProfNode *parent, ProfKind kind, const char *name)
{
    size_t name_size = strlen(name) + 1;
    ProfNode *node = calloc(1, sizeof *node + name_size);
    if (!node)
        return NULL;
    memcpy(node->name, name, name_size);
    node->kind = kind;
    node->parent = parent;
    node->root = parent->root ? parent->root : node;
    node->hash = hash_of(parent, name);

    if (parent->last_child)
        parent->last_child->next_sibling = node;
    else
        parent->first_child = node;
    parent->last_child = node;
    chain_node(tree->chains, tree->chain_count, node);
    if (++tree->node_count > tree->chain_count)
        grow_chains(tree);
    return node;
}

ProfNode *prof_tree_child(ProfTree *tree, ProfNode *parent, ProfKind kind, const char *name)
{
    if (!parent)
        return NULL;
    ProfNode *node = prof_tree_find(tree, parent, kind, name);
    return node ? node : prof_tree_append(tree, parent, kind, name);
}

bool prof_node_absorb(ProfNode *node, const ProfFigures *figures, const char *location,
                      const ProfRef *sources, size_t source_count)
{
    if (location && !node->location && !(node->location = strdup(location)))
        return false;
    if (source_count > 0) {
        ProfRef *all = reallocarray(node->sources, node->source_count + source_count, sizeof *all);
        if (!all)
            return false;
        memcpy(all + node->source_count, sources, source_count * sizeof *all);
        node->sources = all;
        node->source_count += source_count;
    }
    return prof_figures_merge(&node->figures, figures);
}

void prof_node_add_up(ProfNode *node)
{
    ProfWide inside = 0;
    for (ProfNode *child = node->first_child; child; child = child->next_sibling) {
        prof_node_add_up(child);
        if (child->kind != PROF_KIND_SPAN)
            inside += child->time;
    }
    node->time = prof_node_has_calls(node) ? node->figures.total + node->figures.open : inside;
    node->self = node->time > inside ? node->time - inside : 0;
}

const ProfNode *prof_node_next(const ProfNode *node)
{
    if (node->first_child)
        return node->first_child;
    while (node && !node->next_sibling)
        node = node->parent;
    return node ? node->next_sibling : NULL;
}

double prof_node_share(const ProfNode *node)
{
    /* A live snapshot reads a child a moment after its parent. */
    ProfWide whole = node->root->time;
    return whole == 0 ? 0 : node->time >= whole ? 1 : (double)node->time / (double)whole;
}

const char *prof_kind_name(ProfKind kind)
{
    static const char *const names[] = {
        [PROF_KIND_THREAD] = "thread",     [PROF_KIND_DEVICE] = "device",
        [PROF_KIND_PATH] = "path",         [PROF_KIND_ZONE] = "zone",
        [PROF_KIND_SPAN] = "span",         [PROF_KIND_KERNEL] = "kernel",
        [PROF_KIND_TRANSFER] = "transfer", [PROF_KIND_COMMAND] = "command",
    };
    return names[kind];
}
