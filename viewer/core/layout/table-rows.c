#include "core/layout/table-rows.h"

#include <math.h>

typedef struct {
    ProfViewNode *view_node;
    double value;
    guint rank; /* the same for all unless the order is held */
} Candidate;

typedef struct {
    const ProfTableOrder *order;
    const ProfSearch *search; /* (nullable) */
    GPtrArray *rows;
    guint left_out;
} Lister;

static int compare_candidates(gconstpointer a, gconstpointer b, gpointer data)
{
    const Candidate *first = a, *second = b;
    const ProfTableOrder *order = data;
    if (first->rank != second->rank)
        return first->rank < second->rank ? -1 : 1;

    int result;
    if (order->column == PROF_COLUMN_NAME)
        result = strverscmp(first->view_node->search_key, second->view_node->search_key);
    else if (isnan(first->value) || isnan(second->value))
        return !!isnan(first->value) - !!isnan(second->value); /* blanks last, either way */
    else
        result = (first->value > second->value) - (first->value < second->value);
    return order->descending ? -result : result;
}

/* The siblings that sort first. Once `best` is full, a candidate is compared only with the last row
 * that fits, so a long list is never sorted whole. */
typedef struct {
    GArray *best;
    gboolean is_full;
    guint total;
    Candidate kept; /* `order->kept` or its ancestor, if that is among these siblings */
} Siblings;

static void sort_and_trim(Siblings *siblings, const ProfTableOrder *order)
{
    g_array_sort_with_data(siblings->best, compare_candidates, (gpointer)order);
    siblings->is_full = siblings->best->len >= PROF_MAX_SIBLING_ROWS;
    if (siblings->is_full)
        g_array_set_size(siblings->best, PROF_MAX_SIBLING_ROWS);
}

static void collect_children(const Lister *lister, Siblings *siblings, const ProfViewNode *parent)
{
    const ProfTableOrder *order = lister->order;
    const ProfViewNode *kept_ancestor = order->kept;
    while (kept_ancestor && kept_ancestor->parent != parent)
        kept_ancestor = kept_ancestor->parent;
    gboolean is_filtered =
        lister->search && (order->shape == PROF_TABLE_TREE || parent->depth == 0);
    for (guint i = 0; i < parent->children->len; i++) {
        ProfViewNode *view_node = parent->children->pdata[i];
        if (!view_node->node ||
            (is_filtered && !prof_view_node_leads_to_match(view_node, lister->search)))
            continue;
        /* A counter's values are not in the unit of the rest. */
        gboolean has_other_unit =
            view_node->kind == PROF_KIND_COUNTER && order->column != PROF_COLUMN_CALLS;
        Candidate candidate = {
            view_node, has_other_unit ? NAN : prof_column_value(view_node->node, order->column),
            order->hold ? view_node->rank : 0};
        view_node->rank = G_MAXUINT;
        siblings->total++;
        if (view_node == kept_ancestor)
            siblings->kept = candidate;
        if (!siblings->is_full ||
            compare_candidates(&candidate,
                               &g_array_index(siblings->best, Candidate, PROF_MAX_SIBLING_ROWS - 1),
                               (gpointer)order) < 0)
            g_array_append_val(siblings->best, candidate);
        if (siblings->best->len == 2 * PROF_MAX_SIBLING_ROWS)
            sort_and_trim(siblings, order);
    }
}

static void add_children(Lister *lister, ProfViewNode *const *parents, guint count);

static void add_row(Lister *lister, ProfViewNode *view_node)
{
    g_ptr_array_add(lister->rows, view_node);
    if (view_node->children->len > 0 && prof_table_row_is_open(view_node, lister->order))
        add_children(lister, &view_node, 1);
}

static void add_children(Lister *lister, ProfViewNode *const *parents, guint count)
{
    g_autoptr(GArray) best = g_array_new(FALSE, FALSE, sizeof(Candidate));
    Siblings siblings = {.best = best};
    for (guint i = 0; i < count; i++)
        collect_children(lister, &siblings, parents[i]);
    sort_and_trim(&siblings, lister->order);

    guint shown = 0;
    for (; shown < best->len && lister->rows->len < PROF_MAX_ROWS; shown++) {
        ProfViewNode *view_node = g_array_index(best, Candidate, shown).view_node;
        view_node->rank = shown;
        add_row(lister, view_node);
    }
    if (siblings.kept.view_node && siblings.kept.view_node->rank == G_MAXUINT) {
        shown++;
        add_row(lister, siblings.kept.view_node);
    }
    lister->left_out += siblings.total - shown;
}

static const ProfSearch *search_of(const ProfTableOrder *order)
{
    return order->search && order->search->key ? order->search : NULL;
}

gboolean prof_table_row_is_open(const ProfViewNode *view_node, const ProfTableOrder *order)
{
    const ProfSearch *search = order->shape == PROF_TABLE_TREE ? search_of(order) : NULL;
    return search ? view_node->inner_match_stamp == search->stamp : view_node->expanded;
}

GPtrArray *prof_table_rows(ProfViewNodes *view_nodes, const ProfTableOrder *order, guint *left_out)
{
    Lister lister = {order, search_of(order), g_ptr_array_new(), 0};
    prof_view_nodes_search(view_nodes, lister.search);
    if (order->shape == PROF_TABLE_TREE) {
        for (guint i = 0; i < view_nodes->by_path->children->len; i++) {
            ProfViewNode *root = view_nodes->by_path->children->pdata[i];
            if (root->node &&
                (!lister.search || prof_view_node_leads_to_match(root, lister.search)))
                add_row(&lister, root);
        }
    } else {
        const GPtrArray *groups =
            (order->shape == PROF_TABLE_BY_NAME ? view_nodes->by_name : view_nodes->by_caller)
                ->children;
        add_children(&lister, (ProfViewNode **)groups->pdata, groups->len);
    }
    if (left_out)
        *left_out = lister.left_out;
    return lister.rows;
}
