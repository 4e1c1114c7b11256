#include "ui/table/table-slots.h"

/* GTK keeps widgets for some 200 rows however few are on screen, and each takes a millisecond to
 * make. So up to that number, slots are added and removed only a few per frame. */
#define ROWS_WITH_WIDGETS 220U
#define ROWS_PER_FRAME 4U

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

void prof_table_slots_follow(GListStore *slots, const GPtrArray *old_rows,
                             const GPtrArray *new_rows)
{
    if (old_rows->len == new_rows->len ||
        old_rows->len != g_list_model_get_n_items(G_LIST_MODEL(slots)))
        return;
    g_autoptr(GHashTable) in_old = set_of(old_rows);
    g_autoptr(GHashTable) in_new = set_of(new_rows);
    for (guint from = 0, to = 0, changed = 0; from < old_rows->len || to < new_rows->len;) {
        guint removed = count_absent(old_rows, from, in_new),
              added = count_absent(new_rows, to, in_old);
        guint reused = MIN(removed, added);
        if ((changed += removed + added - 2 * reused) > ROWS_PER_FRAME)
            break;
        if (removed != added)
            splice_slots(slots, to + reused, removed - reused, added - reused);
        from += removed + 1;
        to += added + 1;
    }
}

gboolean prof_table_slots_approach(GListStore *slots, guint row_count)
{
    guint count = g_list_model_get_n_items(G_LIST_MODEL(slots));
    guint max_count = count < ROWS_WITH_WIDGETS ? count + ROWS_PER_FRAME : G_MAXUINT;
    guint min_count =
        count > ROWS_WITH_WIDGETS ? ROWS_WITH_WIDGETS : count - MIN(count, ROWS_PER_FRAME);
    guint next = CLAMP(row_count, min_count, max_count), kept = MIN(count, next);
    if (next != count)
        splice_slots(slots, kept, count - kept, next - kept);
    return next == row_count;
}
