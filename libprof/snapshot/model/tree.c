#include "snapshot/model/tree.h"

#include "base/atomics.h"

#include <stdlib.h>
#include <string.h>

static const ProfNodeData no_data;

ProfTree *prof_tree_new(ProfPathTable *paths)
{
    ProfTree *tree = malloc(sizeof *tree);
    if (!tree)
        return NULL;
    *tree = (ProfTree){.top = {{.name = "", .figures = &no_data.figures}},
                       .unit = "ns",
                       .references = 1,
                       .paths = paths ? prof_path_table_ref(paths) : prof_path_table_new()};
    if (tree->paths)
        return tree;
    free(tree);
    return NULL;
}

ProfTree *prof_tree_new_from(const ProfTree *source, ProfPathTable *paths)
{
    ProfTree *tree = prof_tree_new(paths);
    if (tree) {
        tree->source = prof_tree_ref(source);
        tree->metric = source->metric;
        tree->metric_kind = source->metric_kind;
        tree->unit = source->unit;
    }
    return tree;
}

ProfTree *prof_tree_ref(const ProfTree *tree)
{
    ProfTree *shared = (ProfTree *)tree;
    prof_add(shared->references, 1);
    return shared;
}

static void clear_data(void *data)
{
    prof_node_data_clear(data);
}

static void clear_details(void *details)
{
    free((char *)((ProfNodeDetails *)details)->track.group);
    memset(details, 0, sizeof(ProfNodeDetails));
}

static void clear_label(void *label)
{
    free(((ProfVariantLabel *)label)->text);
}

void prof_tree_unref(ProfTree *tree)
{
    if (!tree || !prof_drop_reference(tree->references))
        return;
    prof_sparse_array_clear(&tree->nodes, sizeof(ProfNode), NULL);
    prof_sparse_array_clear(&tree->data, sizeof(ProfNodeData), clear_data);
    prof_sparse_array_clear(&tree->overheads, sizeof(ProfNodeOverhead), NULL);
    prof_sparse_array_clear(&tree->details, sizeof(ProfNodeDetails), clear_details);
    prof_sparse_array_clear(&tree->baselines, sizeof(ProfNode *), NULL);
    prof_sparse_array_clear(&tree->labels, sizeof(ProfVariantLabel), clear_label);
    prof_sparse_array_clear(&tree->scratch, tree->scratch_size, NULL);
    prof_path_table_unref(tree->paths);
    prof_tree_unref(tree->source);
    free(tree);
}

ProfNode *prof_tree_find_number(const ProfTree *tree, uint32_t number)
{
    ProfNode *node = prof_sparse_array_find(&tree->nodes, number, sizeof *node);
    return node && node->name ? node : NULL;
}

ProfNode *prof_tree_find(const ProfTree *tree, const ProfNode *parent, ProfKind kind,
                         const char *name)
{
    if (!parent || !parent->first_child)
        return NULL;
    ProfPathKey key = {name, parent->number, 0, kind};
    return prof_tree_find_number(tree, prof_path_table_find(tree->paths, &key));
}

static ProfNode *obtain_node(ProfTree *tree, ProfNode *parent, ProfPathKey key)
{
    /* A tree is mostly built in the same order as the one before it. */
    uint32_t number = prof_path_table_obtain(tree->paths, &key, tree->last_number + 1);
    ProfNode *node = number ? prof_sparse_array_obtain(&tree->nodes, number, sizeof *node) : NULL;
    tree->last_number = number;
    if (!node || node->name)
        return node;

    *node = (ProfNode){.name = key.name,
                       .figures = &no_data.figures,
                       .parent = parent,
                       .root = parent->root ? parent->root : node,
                       .number = number,
                       .kind = key.kind};
    *(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) = node;
    parent->last_child = node;
    tree->node_count++;
    return node;
}

ProfNode *prof_tree_child(ProfTree *tree, ProfNode *parent, ProfKind kind, const char *name)
{
    return parent ? obtain_node(tree, parent, (ProfPathKey){name, parent->number, 0, kind}) : NULL;
}

ProfNode *prof_tree_append(ProfTree *tree, ProfNode *parent, ProfKind kind, const char *name)
{
    size_t count = tree->node_count;
    ProfNode *node = prof_tree_child(tree, parent, kind, name);
    if (!node || tree->node_count > count)
        return node;
    /* These count down from the largest, since the small ones are runs' numbers. */
    return obtain_node(tree, parent,
                       (ProfPathKey){name, parent->number, --tree->last_ordinal, kind});
}

ProfNode *prof_tree_add_track(ProfTree *tree, uint32_t run_number, ProfKind kind, const char *label)
{
    return obtain_node(tree, tree->top, (ProfPathKey){label, 0, run_number, kind});
}

static void remove_node(ProfTree *tree, ProfNode *node)
{
    for (ProfNode *child = node->first_child, *next; child; child = next) {
        next = child->next_sibling;
        remove_node(tree, child);
    }
    if (node->owns_data)
        prof_node_data_clear(prof_node_edit_data(node));
    void *details = prof_sparse_array_find(&tree->details, node->number, sizeof(ProfNodeDetails));
    if (details)
        clear_details(details);
    *node = (ProfNode){0};
    tree->node_count--;
}

void prof_tree_truncate(ProfTree *tree, ProfNode *last_kept)
{
    ProfNode **link = last_kept ? &last_kept->next_sibling : &tree->top->first_child;
    for (ProfNode *root; (root = *link);) {
        *link = root->next_sibling;
        remove_node(tree, root);
    }
    tree->top->last_child = last_kept;
}

const ProfNode *prof_node_next(const ProfNode *node)
{
    if (node->first_child)
        return node->first_child;
    while (node && !node->next_sibling)
        node = node->parent;
    return node ? node->next_sibling : NULL;
}

const ProfMetric *prof_node_find_metric(const ProfNode *node, const char *name)
{
    const ProfMetric *metric = prof_node_metrics(node);
    while (metric && (strcmp(metric->name, name) != 0 || metric->figures.count == 0))
        metric = metric->next;
    return metric;
}

const ProfFigures *prof_node_metric(const ProfNode *node, const char *name)
{
    const ProfMetric *metric = prof_node_find_metric(node, name);
    return metric ? &metric->figures : NULL;
}

const ProfFigures *prof_node_built_in_metric(const ProfNode *node, const char *name)
{
    const ProfMetric *metric = prof_node_find_metric(node, name);
    return metric && !metric->is_namesake ? &metric->figures : NULL;
}

ProfNodeData *prof_node_edit_data(ProfNode *node)
{
    const ProfNodeData *old = prof_node_data(node);
    if (node->owns_data)
        return (ProfNodeData *)old;
    ProfNodeData *data =
        prof_sparse_array_obtain(&prof_node_tree(node)->data, node->number, sizeof *data);
    if (!data)
        return NULL;
    node->figures = &data->figures;
    node->owns_data = true;
    if (old == &no_data)
        return data;
    ProfNodeFields shared = prof_node_data_get_fields(old);
    return prof_node_data_merge(data, &shared) ? data : NULL;
}

bool prof_node_merge_fields(ProfNode *node, const ProfNodeFields *from)
{
    ProfNodeData *data = prof_node_edit_data(node);
    return data && prof_node_data_merge(data, from);
}

bool prof_node_merge_metric(ProfNode *node, const ProfMetric *from)
{
    ProfNodeData *data = prof_node_edit_data(node);
    return data && prof_node_data_merge_metric(data, from);
}

bool prof_node_merge(ProfNode *node, const ProfNode *from)
{
    node->is_partial |= from->is_partial;
    if (prof_node_data(from) == &no_data)
        return true;
    if (prof_node_data(node) == &no_data && node->kind == from->kind &&
        prof_node_tree(node)->source == prof_node_tree(from)) {
        node->figures = from->figures;
        return true;
    }
    ProfNodeFields fields = prof_node_fields(from);
    /* A kernel that sums its variants keeps its own description. */
    if (node->kind != from->kind)
        fields.description = NULL;
    return prof_node_merge_fields(node, &fields);
}

ProfNodeOverhead prof_node_overhead(const ProfNode *node)
{
    const ProfNodeOverhead *overhead =
        prof_sparse_array_find(&prof_node_tree(node)->overheads, node->number, sizeof *overhead);
    return overhead ? *overhead : (ProfNodeOverhead){0};
}

bool prof_node_add_overhead(ProfNode *node, ProfNodeOverhead overhead)
{
    if (overhead.own == 0 && overhead.inner == 0)
        return true;
    ProfNodeOverhead *sum =
        prof_sparse_array_obtain(&prof_node_tree(node)->overheads, node->number, sizeof *sum);
    if (sum)
        *sum = (ProfNodeOverhead){sum->own + overhead.own, sum->inner + overhead.inner};
    return sum != NULL;
}

void *prof_node_scratch(ProfNode *node, size_t size)
{
    ProfTree *tree = prof_node_tree(node);
    return prof_sparse_array_obtain(&tree->scratch, node->number, tree->scratch_size = size);
}

const ProfNodeDetails *prof_node_details(const ProfNode *node)
{
    static const ProfNodeDetails none;
    const ProfNodeDetails *details =
        prof_sparse_array_find(&prof_node_tree(node)->details, node->number, sizeof *details);
    return details ? details : &none;
}

ProfNodeDetails *prof_node_edit_details(ProfNode *node)
{
    return prof_sparse_array_obtain(&prof_node_tree(node)->details, node->number,
                                    sizeof(ProfNodeDetails));
}

bool prof_node_set_track(ProfNode *root, ProfTrackInfo track)
{
    ProfNodeDetails *details = prof_node_edit_details(root);
    if (!details)
        return false;
    details->track = track;
    return (details->track.group = strdup(track.group)) != NULL;
}

const ProfNode *prof_node_baseline(const ProfNode *node)
{
    const ProfNode **baseline =
        prof_sparse_array_find(&prof_node_tree(node)->baselines, node->number, sizeof *baseline);
    return baseline ? *baseline : NULL;
}

bool prof_node_set_baseline(ProfNode *node, const ProfNode *baseline)
{
    const ProfNode **place =
        prof_sparse_array_obtain(&prof_node_tree(node)->baselines, node->number, sizeof *place);
    if (place)
        *place = baseline;
    return place != NULL;
}
