#include "ui/table-slots.h"

/* Each splice makes GTK bind all its rows again. */
#define MOST_SPLICES 8

static void splice_slots(GListStore *store, guint position, guint removed, guint added)
{
    g_autoptr(GPtrArray) slots = g_ptr_array_new_with_free_func(g_object_unref);
    while (slots->len < added)
        g_ptr_array_add(slots, g_object_new(G_TYPE_OBJECT, NULL));
    g_list_store_splice(store, position, removed, slots->pdata, added);
}

static GHashTable *set_of(const GPtrArray *rows)
{
    GHashTable *set = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < rows->len; i++)
        g_hash_table_add(set, rows->pdata[i]);
    return set;
}

static guint count_absent(const GPtrArray *rows, guint from, GHashTable *set)
{
    guint end = from;
    while (end < rows->len && !g_hash_table_contains(set, rows->pdata[end]))
        end++;
    return end - from;
}

void prof_table_slots_fit(GListStore *slots, const GPtrArray *old_rows, const GPtrArray *new_rows)
{
    if (old_rows->len == new_rows->len)
        return;
    g_autoptr(GHashTable) in_old = set_of(old_rows);
    g_autoptr(GHashTable) in_new = set_of(new_rows);
    for (guint from = 0, to = 0, splices = 0;
         splices < MOST_SPLICES && (from < old_rows->len || to < new_rows->len);) {
        guint removed = count_absent(old_rows, from, in_new),
              added = count_absent(new_rows, to, in_old);
        guint reused = MIN(removed, added);
        if (removed != added) {
            splice_slots(slots, to + reused, removed - reused, added - reused);
            splices++;
        }
        from += removed + 1;
        to += added + 1;
    }
    guint count = g_list_model_get_n_items(G_LIST_MODEL(slots)), kept = MIN(count, new_rows->len);
    if (count != new_rows->len)
        splice_slots(slots, kept, count - kept, new_rows->len - kept);
}
