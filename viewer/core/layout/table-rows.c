#include "core/layout/table-rows.h"

#include <math.h>

typedef struct {
    ProfItem *item;
    double value;
    guint rank; /* the same for all unless the order is held */
} Candidate;

typedef struct {
    const ProfTableOrder *order;
    const ProfSearch *search; /* NULL unless there is one */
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
        result = strverscmp(first->item->folded_name, second->item->folded_name);
    else if (isnan(first->value) || isnan(second->value))
        return !!isnan(first->value) - !!isnan(second->value); /* blanks last, either way */
    else
        result = (first->value > second->value) - (first->value < second->value);
    return order->descending ? -result : result;
}

/* The best so far are kept in order, and most of a long list need only meet the last of them. */
typedef struct {
    GArray *best;
    gboolean is_full;
    guint offered;
    Candidate kept; /* its item is NULL unless it leads to the one that must be shown */
} Siblings;

static void cut_siblings(Siblings *siblings, const ProfTableOrder *order)
{
    g_array_sort_with_data(siblings->best, compare_candidates, (gpointer)order);
    siblings->is_full = siblings->best->len >= PROF_MOST_SIBLING_ROWS;
    if (siblings->is_full)
        g_array_set_size(siblings->best, PROF_MOST_SIBLING_ROWS);
}

static void offer_children(const Lister *lister, Siblings *siblings, const ProfItem *parent)
{
    const ProfTableOrder *order = lister->order;
    const ProfItem *on_the_way = order->kept;
    while (on_the_way && on_the_way->parent != parent)
        on_the_way = on_the_way->parent;
    gboolean is_filtered =
        lister->search && (order->shape == PROF_TABLE_TREE || parent->depth == 0);
    for (guint i = 0; i < parent->children->len; i++) {
        ProfItem *item = parent->children->pdata[i];
        if (!item->node || (is_filtered && !prof_item_leads_to_match(item, lister->search)))
            continue;
        /* A counter's values are not in the unit of the rest. */
        gboolean is_apart = item->kind == PROF_KIND_COUNTER && order->column != PROF_COLUMN_CALLS;
        Candidate candidate = {item, is_apart ? NAN : prof_column_value(item->node, order->column),
                               order->hold ? item->rank : 0};
        item->rank = G_MAXUINT;
        siblings->offered++;
        if (item == on_the_way)
            siblings->kept = candidate;
        if (!siblings->is_full ||
            compare_candidates(
                &candidate, &g_array_index(siblings->best, Candidate, PROF_MOST_SIBLING_ROWS - 1),
                (gpointer)order) < 0)
            g_array_append_val(siblings->best, candidate);
        if (siblings->best->len == 2 * PROF_MOST_SIBLING_ROWS)
            cut_siblings(siblings, order);
    }
}

static void add_children(Lister *lister, ProfItem *const *parents, guint count);

static void add_row(Lister *lister, ProfItem *item)
{
    g_ptr_array_add(lister->rows, item);
    if (item->children->len > 0 && prof_table_row_is_open(item, lister->order))
        add_children(lister, &item, 1);
}

static void add_children(Lister *lister, ProfItem *const *parents, guint count)
{
    g_autoptr(GArray) best = g_array_new(FALSE, FALSE, sizeof(Candidate));
    Siblings siblings = {.best = best};
    for (guint i = 0; i < count; i++)
        offer_children(lister, &siblings, parents[i]);
    cut_siblings(&siblings, lister->order);

    guint shown = 0;
    for (; shown < best->len && lister->rows->len < PROF_MOST_ROWS; shown++) {
        ProfItem *item = g_array_index(best, Candidate, shown).item;
        item->rank = shown;
        add_row(lister, item);
    }
    if (siblings.kept.item && siblings.kept.item->rank == G_MAXUINT) {
        shown++;
        add_row(lister, siblings.kept.item);
    }
    lister->left_out += siblings.offered - shown;
}

static const ProfSearch *search_of(const ProfTableOrder *order)
{
    return order->search && order->search->folded ? order->search : NULL;
}

gboolean prof_table_row_is_open(const ProfItem *item, const ProfTableOrder *order)
{
    const ProfSearch *search = order->shape == PROF_TABLE_TREE ? search_of(order) : NULL;
    return search ? item->inner_match_stamp == search->stamp : item->expanded;
}

GPtrArray *prof_table_rows(ProfItems *items, const ProfTableOrder *order, guint *left_out)
{
    Lister lister = {order, search_of(order), g_ptr_array_new(), 0};
    prof_items_search(items, lister.search);
    if (order->shape == PROF_TABLE_TREE) {
        for (guint i = 0; i < items->by_path->children->len; i++) {
            ProfItem *root = items->by_path->children->pdata[i];
            if (root->node && (!lister.search || prof_item_leads_to_match(root, lister.search)))
                add_row(&lister, root);
        }
    } else {
        const GPtrArray *groups =
            (order->shape == PROF_TABLE_BY_NAME ? items->by_name : items->by_caller)->children;
        add_children(&lister, (ProfItem **)groups->pdata, groups->len);
    }
    if (left_out)
        *left_out = lister.left_out;
    return lister.rows;
}
