#include "core/table-rows.h"

#include <math.h>

typedef struct {
    ProfItem *item;
    double value;
} Candidate;

static int compare_candidates(gconstpointer a, gconstpointer b, gpointer data)
{
    const Candidate *first = a, *second = b;
    const ProfTableOrder *order = data;
    if (order->hold && first->item->rank != second->item->rank)
        return first->item->rank < second->item->rank ? -1 : 1;

    int result;
    if (order->column == PROF_COLUMN_NAME)
        result = g_utf8_collate(first->item->name, second->item->name);
    else if (isnan(first->value) || isnan(second->value))
        return !!isnan(first->value) - !!isnan(second->value); /* blanks last, either way */
    else
        result = (first->value > second->value) - (first->value < second->value);
    return order->descending ? -result : result;
}

static void add_candidates(GArray *candidates, const ProfItem *parent, ProfColumn column)
{
    for (guint i = 0; i < parent->children->len; i++) {
        ProfItem *item = parent->children->pdata[i];
        if (item->node) {
            /* A counter's values are not in the unit of the rest. */
            gboolean is_apart = item->kind == PROF_KIND_COUNTER && column != PROF_COLUMN_CALLS;
            Candidate candidate = {item, is_apart ? NAN : prof_column_value(item->node, column)};
            g_array_append_val(candidates, candidate);
        }
    }
}

static void add_children(GPtrArray *rows, const ProfItem *parent, const ProfTableOrder *order);

static void add_sorted(GPtrArray *rows, GArray *candidates, const ProfTableOrder *order)
{
    g_array_sort_with_data(candidates, compare_candidates, (gpointer)order);
    for (guint i = 0; i < candidates->len; i++) {
        ProfItem *item = g_array_index(candidates, Candidate, i).item;
        item->rank = i;
        g_ptr_array_add(rows, item);
        add_children(rows, item, order);
    }
}

static void add_children(GPtrArray *rows, const ProfItem *parent, const ProfTableOrder *order)
{
    if (!parent->expanded || parent->children->len == 0)
        return;
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    add_candidates(candidates, parent, order->column);
    add_sorted(rows, candidates, order);
}

GPtrArray *prof_table_rows(ProfItems *items, const ProfTableOrder *order)
{
    GPtrArray *rows = g_ptr_array_new();
    if (order->by_name) {
        g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
        for (guint i = 0; i < items->by_name->children->len; i++)
            add_candidates(candidates, items->by_name->children->pdata[i], order->column);
        add_sorted(rows, candidates, order);
        return rows;
    }
    for (guint i = 0; i < items->by_path->children->len; i++) {
        ProfItem *root = items->by_path->children->pdata[i];
        if (root->node) {
            g_ptr_array_add(rows, root);
            add_children(rows, root, order);
        }
    }
    return rows;
}
