#include "core/items.h"

#include "segment/hash.h"
#include "snapshot/merge.h"

#define EXPANDED_DEPTH 5

static guint item_hash(gconstpointer data)
{
    const ProfItem *item = data;
    return prof_hash_pair(GPOINTER_TO_UINT(item->parent), prof_hash_text(item->name));
}

static gboolean item_equal(gconstpointer a, gconstpointer b)
{
    const ProfItem *first = a, *second = b;
    return first->parent == second->parent && first->kind == second->kind &&
           strcmp(first->name, second->name) == 0;
}

static ProfItem *item_new(ProfItem *parent, ProfKind kind, const char *name)
{
    ProfItem *item = g_new0(ProfItem, 1);
    item->kind = kind;
    item->name = g_strdup(name);
    item->parent = parent;
    item->children = g_ptr_array_new();
    item->rank = G_MAXUINT;
    if (parent) {
        item->root = parent->root ? parent->root : item;
        item->depth = parent->root ? parent->depth + 1 : 0;
        item->place = parent->children->len;
        g_ptr_array_add(parent->children, item);
    }
    item->expanded = item->depth < EXPANDED_DEPTH && kind != PROF_KIND_KERNEL;
    return item;
}

static void item_free(gpointer data)
{
    ProfItem *item = data;
    g_free((char *)item->name);
    g_ptr_array_unref(item->children);
    g_free(item);
}

ProfItems *prof_items_new(void)
{
    ProfItems *items = g_new0(ProfItems, 1);
    items->by_path = item_new(NULL, PROF_KIND_PATH, "");
    items->by_name = item_new(NULL, PROF_KIND_PATH, "");
    items->all = g_hash_table_new_full(item_hash, item_equal, item_free, NULL);
    return items;
}

void prof_items_free(ProfItems *items)
{
    g_hash_table_unref(items->all);
    item_free(items->by_path);
    item_free(items->by_name);
    g_free(items);
}

static ProfItem *item_for(ProfItems *items, ProfItem *parent, const ProfNode *node)
{
    ProfItem key = {.parent = parent, .kind = node->kind, .name = node->name};
    ProfItem *item = g_hash_table_lookup(items->all, &key);
    if (!item) {
        item = item_new(parent, node->kind, node->name);
        g_hash_table_add(items->all, item);
    }
    item->node = node;
    return item;
}

static void detach(ProfItem *item)
{
    item->node = NULL;
    for (guint i = 0; i < item->children->len; i++)
        detach(item->children->pdata[i]);
}

static void attach_names(ProfItems *items, ProfItem *parent)
{
    PROF_FOR_EACH_CHILD (node, parent->node) {
        ProfItem *item = item_for(items, parent, node);
        item->by_name = item == item->root ? NULL : item;
        attach_names(items, item);
    }
}

static ProfItem *item_by_name(ProfItems *items, const ProfNode *named)
{
    return named->root ? item_for(items, item_by_name(items, named->parent), named)
                       : items->by_name;
}

static void attach_paths(ProfItems *items, const ProfReading *reading, ProfItem *parent)
{
    PROF_FOR_EACH_CHILD (node, parent->node) {
        ProfItem *item = item_for(items, parent, node);
        const ProfNode *named =
            item->by_name ? NULL : prof_merge_find_by_name(reading->by_name, node);
        if (named)
            item->by_name = item_by_name(items, named);
        item->left_open = node->figures.open_calls > 0 && reading->has_ended;
        attach_paths(items, reading, item);
    }
}

void prof_items_update(ProfItems *items, const ProfReading *reading)
{
    detach(items->by_name);
    items->by_name->node = reading->by_name->top;
    attach_names(items, items->by_name);

    detach(items->by_path);
    items->by_path->node = reading->by_path->top;
    attach_paths(items, reading, items->by_path);
}

gboolean prof_is_opencl_call(const ProfNode *node)
{
    return g_str_has_prefix(node->name, "cl") && g_ascii_isupper(node->name[2]);
}

/* Under the layer, most zones are the host's waits for what the user came to see. */
static int interest_of(const ProfNode *node)
{
    if (node->kind == PROF_KIND_COUNTER)
        return -1;
    gboolean is_own_zone = node->kind == PROF_KIND_ZONE && !prof_is_opencl_call(node);
    return 3 * (node->figures.count > 1) + (is_own_zone ? 2 : node->kind == PROF_KIND_KERNEL);
}

gboolean prof_node_is_hotter(const ProfNode *node, const ProfNode *other, unsigned factor)
{
    int lead = interest_of(node) - interest_of(other);
    return lead != 0 ? lead > 0 : node->self > other->self * factor;
}

static ProfItem *hottest_in(ProfItem *item, ProfItem *best)
{
    if (item->node && item->by_name && item->kind != PROF_KIND_VARIANT &&
        (!best || prof_node_is_hotter(item->node, best->node, 1)))
        best = item;
    for (guint i = 0; i < item->children->len; i++)
        best = hottest_in(item->children->pdata[i], best);
    return best;
}

ProfItem *prof_items_find_hottest(const ProfItems *items)
{
    return hottest_in(items->by_path, NULL);
}

static ProfItem *largest_in(ProfItem *item, const ProfItem *by_name, ProfItem *best)
{
    if (item->node && item->by_name == by_name && (!best || item->node->time > best->node->time))
        best = item;
    for (guint i = 0; i < item->children->len; i++)
        best = largest_in(item->children->pdata[i], by_name, best);
    return best;
}

ProfItem *prof_items_find_path(const ProfItems *items, ProfItem *item)
{
    return item && prof_item_is_by_name(item) ? largest_in(items->by_path, item, NULL) : item;
}

gboolean prof_item_is_selected_by(const ProfItem *item, const ProfItem *selection)
{
    return selection && (item == selection || item->by_name == selection);
}

gboolean prof_item_is_inside(const ProfItem *item, const ProfItem *ancestor)
{
    for (item = item->parent; item; item = item->parent)
        if (item == ancestor)
            return TRUE;
    return FALSE;
}
