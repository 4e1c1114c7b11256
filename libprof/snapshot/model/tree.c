#include "snapshot/model/tree.h"

#include "base/hash.h"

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
    for (ProfMetric *metric = node->metrics, *next; metric; metric = next) {
        next = metric->next;
        prof_figures_clear(&metric->figures);
        free(metric->note);
        free(metric);
    }
    free(node->location);
    free(node->description);
    free(node->origins);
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
    if (tree->top && tree->chains) {
        tree->top->unit = "ns";
        return tree;
    }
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
    node->metric = parent->metric;
    node->unit = parent->unit;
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

static void unchain(ProfTree *tree, const ProfNode *node)
{
    PROF_FOR_EACH_CHILD (child, node)
        unchain(tree, child);
    ProfNode **link = &tree->chains[node->hash & (tree->chain_count - 1)];
    while (*link != node)
        link = &(*link)->hash_next;
    *link = node->hash_next;
    tree->node_count--;
}

void prof_tree_truncate(ProfTree *tree, ProfNode *last_kept)
{
    ProfNode **link = last_kept ? &last_kept->next_sibling : &tree->top->first_child;
    for (ProfNode *root; (root = *link);) {
        *link = root->next_sibling;
        unchain(tree, root);
        free_node(root);
    }
    tree->top->last_child = last_kept;
}

static ProfMetric *new_metric(const char *name, const char *unit)
{
    size_t name_size = strlen(name) + 1, unit_size = strlen(unit) + 1;
    ProfMetric *metric = calloc(1, sizeof *metric + name_size + unit_size);
    if (metric) {
        metric->name = memcpy(metric + 1, name, name_size);
        metric->unit = memcpy((char *)(metric + 1) + name_size, unit, unit_size);
    }
    return metric;
}

bool prof_node_merge_metric(ProfNode *node, const ProfMetric *from)
{
    ProfMetric **link = &node->metrics;
    while (*link && strcmp((*link)->name, from->name) != 0)
        link = &(*link)->next;
    ProfMetric *metric = *link = *link ? *link : new_metric(from->name, from->unit);
    if (metric && from->note && (!metric->note || from->figures.max > metric->figures.max)) {
        free(metric->note);
        if (!(metric->note = strdup(from->note)))
            return false;
    }
    return metric && prof_figures_merge(&metric->figures, &from->figures);
}

static bool keep_first(char **text, const char *offered)
{
    return *text || !offered || (*text = strdup(offered));
}

static bool absorb_origins(ProfNode *node, const ProfNode *from)
{
    size_t own = node->origin_count;
    ProfOrigin *all = reallocarray(node->origins, own + from->origin_count, sizeof *all);
    if (!all)
        return false;
    memcpy(all + own, from->origins, from->origin_count * sizeof *all);
    if (from->figures.max > node->figures.max) {
        all[own] = all[0];
        all[0] = from->origins[0];
    }
    node->origins = all;
    node->origin_count += from->origin_count;
    return true;
}

bool prof_node_merge(ProfNode *node, const ProfNode *from)
{
    if (!keep_first(&node->location, from->location) ||
        (node->kind == from->kind && !keep_first(&node->description, from->description)) ||
        (from->origin_count > 0 && !absorb_origins(node, from)))
        return false;
    for (const ProfMetric *metric = from->metrics; metric; metric = metric->next)
        if (!prof_node_merge_metric(node, metric))
            return false;
    node->is_partial |= from->is_partial;
    prof_values_merge(&node->values, &from->values);
    return prof_figures_merge(&node->figures, &from->figures);
}

const ProfMetric *prof_node_find_metric(const ProfNode *node, const char *name)
{
    const ProfMetric *metric = node->metrics;
    while (metric && (strcmp(metric->name, name) != 0 || metric->figures.count == 0))
        metric = metric->next;
    return metric;
}

const ProfFigures *prof_node_metric(const ProfNode *node, const char *name)
{
    const ProfMetric *metric = prof_node_find_metric(node, name);
    return metric ? &metric->figures : NULL;
}

/* A busy zone nearly always has a call open, and a reset can cost it a reading. */
bool prof_node_is_covered_by(const ProfNode *node, const ProfFigures *metric)
{
    const ProfFigures *time = &node->figures;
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
    return node->metric && strcmp(node->metric, PROF_METRIC_ITERATION_TIME) == 0;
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
    ProfU128 whole = node->figures.total + node->figures.open, earlier = node->figures.earlier;
    node->time = !prof_node_has_calls(node) ? inside : whole > earlier ? whole - earlier : 0;
    if (prof_kind_is_command(node->kind))
        inside = 0; /* its variants are itself */
    node->self = self_from(node->time, inside, &node->figures);
}

const ProfNode *prof_node_next(const ProfNode *node)
{
    if (node->first_child)
        return node->first_child;
    while (node && !node->next_sibling)
        node = node->parent;
    return node ? node->next_sibling : NULL;
}

const char *prof_kind_name(ProfKind kind)
{
    static const char *const names[] = {
        [PROF_KIND_THREAD] = "thread",     [PROF_KIND_DEVICE] = "device",
        [PROF_KIND_PATH] = "path",         [PROF_KIND_ZONE] = "zone",
        [PROF_KIND_SPAN] = "span",         [PROF_KIND_KERNEL] = "kernel",
        [PROF_KIND_TRANSFER] = "transfer", [PROF_KIND_COMMAND] = "command",
        [PROF_KIND_VARIANT] = "variant",   [PROF_KIND_COUNTER] = "counter",
    };
    return names[kind];
}
