#include "core/view/view-nodes.h"

#include "base/hash.h"
#include "core/view/columns.h"
#include "snapshot/analysis/merge.h"

#include <math.h>

#define EXPANDED_DEPTH 5
#define MOST_EXPANDED_NODES 2000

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
    item->folded_name = prof_search_fold(name);
    item->parent = parent;
    item->children = g_ptr_array_new();
    item->rank = G_MAXUINT;
    if (parent) {
        item->root = parent->root ? parent->root : item;
        item->depth = parent->root ? parent->depth + 1 : 0;
    }
    return item;
}

static void item_free(gpointer data)
{
    ProfItem *item = data;
    g_free((char *)item->name);
    g_free((char *)item->folded_name);
    g_ptr_array_unref(item->children);
    g_free(item);
}

ProfItems *prof_items_new(void)
{
    ProfItems *items = g_new0(ProfItems, 1);
    items->by_path = item_new(NULL, PROF_KIND_PATH, "");
    items->by_name = item_new(NULL, PROF_KIND_PATH, "");
    items->by_caller = item_new(NULL, PROF_KIND_PATH, "");
    items->all = g_hash_table_new_full(item_hash, item_equal, item_free, NULL);
    return items;
}

void prof_items_free(ProfItems *items)
{
    g_clear_pointer(&items->bindings, g_array_unref);
    g_hash_table_unref(items->all);
    item_free(items->by_path);
    item_free(items->by_name);
    item_free(items->by_caller);
    g_free(items);
}

typedef struct {
    ProfItems *items;
    ProfReading *reading;
    GHashTable *named; /* the item of each node by name */
    const ProfNode *hottest;
} Binder;

static ProfItem *item_for(const Binder *binder, ProfItem *parent, const ProfNode *node)
{
    ProfItem key = {.parent = parent, .kind = node->kind, .name = node->name};
    ProfItem *item = g_hash_table_lookup(binder->items->all, &key);
    if (item)
        return item;
    item = item_new(parent, node->kind, node->name);
    if (parent->root && parent->root->parent == binder->items->by_caller)
        item->callee = parent->callee ? parent->callee : item;
    guint open_levels =
        binder->reading->by_path->node_count > MOST_EXPANDED_NODES ? 1 : EXPANDED_DEPTH;
    item->expanded = item->depth < open_levels && item->kind != PROF_KIND_KERNEL && !item->callee;
    g_hash_table_add(binder->items->all, item);
    return item;
}

static gboolean is_own_zone(const ProfNode *node)
{
    return node->kind == PROF_KIND_ZONE && !prof_is_opencl_call(node);
}

static uint32_t useful_columns_of(const ProfNode *node, uint32_t known)
{
    for (ProfColumn column = 0; column < PROF_COLUMN_COUNT; column++)
        if (!(known >> column & 1) && (column != PROF_COLUMN_SELF || is_own_zone(node)) &&
            !isnan(prof_column_value(node, column)))
            known |= 1U << column;
    return known;
}

static void bind_names(Binder *binder, ProfItem *parent, const ProfNode *outer)
{
    ProfReading *reading = binder->reading;
    PROF_FOR_EACH_CHILD (node, outer) {
        ProfItem *item = item_for(binder, parent, node);
        ProfBinding binding = {item, node, item == item->root ? NULL : item, FALSE};
        g_array_append_val(reading->bindings, binding);
        g_hash_table_insert(binder->named, (gpointer)node, item);
        reading->useful_columns = useful_columns_of(node, reading->useful_columns);
        bind_names(binder, item, node);
    }
}

static ProfItem *item_by_name(const Binder *binder, const ProfNode *node)
{
    return g_hash_table_lookup(binder->named,
                               prof_merge_find_by_name(binder->reading->by_name, node));
}

static void bind_paths(Binder *binder, ProfItem *parent, const ProfNode *outer)
{
    ProfReading *reading = binder->reading;
    PROF_FOR_EACH_CHILD (node, outer) {
        ProfBinding binding = {item_for(binder, parent, node), node, item_by_name(binder, node),
                               node->figures.open_calls > 0 && reading->whole->has_ended &&
                                   !prof_snapshot_has_running_run(reading->whole->snapshot) &&
                                   reading->lens.range != PROF_RANGE_DRAGGED};
        g_array_append_val(reading->bindings, binding);
        if (binding.by_name && node->kind != PROF_KIND_VARIANT &&
            (!binder->hottest || prof_node_is_hotter(node, binder->hottest, 1))) {
            binder->hottest = node;
            reading->hottest = binding.item;
        }
        bind_paths(binder, binding.item, node);
    }
}

static void bind_callers(Binder *binder, ProfItem *parent, const ProfNode *outer, ProfItem *callee)
{
    PROF_FOR_EACH_CHILD (node, outer) {
        ProfBinding binding = {item_for(binder, parent, node), node,
                               callee ? callee : item_by_name(binder, node), FALSE};
        g_array_append_val(binder->reading->bindings, binding);
        bind_callers(binder, binding.item, node, binding.by_name);
    }
}

void prof_items_bind(ProfItems *items, ProfReading *reading)
{
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    Binder binder = {items, reading, named, NULL};
    reading->bindings = g_array_new(FALSE, FALSE, sizeof(ProfBinding));
    bind_names(&binder, items->by_name, reading->by_name->top);
    bind_paths(&binder, items->by_path, reading->by_path->top);
    if (reading->by_caller)
        bind_callers(&binder, items->by_caller, reading->by_caller->top, NULL);
}

void prof_items_update(ProfItems *items, const ProfReading *reading)
{
    g_autoptr(GArray) old = items->bindings;
    GArray *new = items->bindings = g_array_ref(reading->bindings);
    /* Most items keep their place, and so need only one visit. */
    for (guint i = 0; old && i < old->len; i++) {
        ProfItem *item = g_array_index(old, ProfBinding, i).item;
        if (i >= new->len || item != g_array_index(new, ProfBinding, i).item)
            item->node = NULL;
    }
    for (guint i = 0; i < new->len; i++) {
        const ProfBinding *binding = &g_array_index(new, ProfBinding, i);
        ProfItem *item = binding->item;
        item->node = binding->node;
        item->by_name = binding->by_name ? binding->by_name : item->by_name;
        item->left_open = binding->left_open;
        if (!item->is_listed) {
            item->is_listed = TRUE;
            item->place = item->parent->children->len;
            g_ptr_array_add(item->parent->children, item);
        }
    }
    items->by_name->node = reading->by_name->top;
    items->by_path->node = reading->by_path->top;
}

void prof_items_search(const ProfItems *items, const ProfSearch *search)
{
    for (guint i = 0; search && search->folded && items->bindings && i < items->bindings->len;
         i++) {
        ProfItem *item = g_array_index(items->bindings, ProfBinding, i).item;
        if (item->searched_stamp == search->stamp)
            continue;
        item->searched_stamp = search->stamp;
        if (prof_item_is_caller(item) || !prof_search_matches(search, item->folded_name))
            continue;
        item->search_stamp = search->stamp;
        for (item = item->parent; item && item->inner_match_stamp != search->stamp;
             item = item->parent)
            item->search_stamp = item->inner_match_stamp = search->stamp;
    }
}

static gboolean is_path(const ProfItems *items, const ProfItem *item)
{
    return item->root->parent == items->by_path;
}

ProfItem *prof_items_find_origin(const ProfItems *items, ProfOrigin origin)
{
    for (guint i = 0; items->bindings && i < items->bindings->len; i++) {
        const ProfBinding *binding = &g_array_index(items->bindings, ProfBinding, i);
        if (binding->by_name == binding->item || !is_path(items, binding->item))
            continue;
        for (size_t j = 0; j < binding->node->source_count; j++)
            if (memcmp(&binding->node->sources[j], &origin, sizeof origin) == 0)
                return binding->item;
    }
    return NULL;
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
    return 3 * (node->figures.count > 1) + (is_own_zone(node) ? 2 : node->kind == PROF_KIND_KERNEL);
}

gboolean prof_node_is_hotter(const ProfNode *node, const ProfNode *other, unsigned factor)
{
    int lead = interest_of(node) - interest_of(other);
    return lead != 0 ? lead > 0 : node->self > other->self * factor;
}

ProfItem *prof_items_find_path(const ProfItems *items, ProfItem *item)
{
    if (!item || is_path(items, item))
        return item;
    ProfItem *best = NULL;
    for (guint i = 0; i < items->bindings->len; i++) {
        const ProfBinding *binding = &g_array_index(items->bindings, ProfBinding, i);
        if (binding->by_name == item->by_name && is_path(items, binding->item) &&
            (!best || binding->node->time > best->node->time))
            best = binding->item;
    }
    return best;
}

ProfItem *prof_items_find_callee(const ProfItems *items, ProfItem *item)
{
    if (item->callee)
        return item;
    for (guint i = 0; item->by_name && i < items->by_caller->children->len; i++) {
        const GPtrArray *names = ((ProfItem *)items->by_caller->children->pdata[i])->children;
        for (guint j = 0; j < names->len; j++)
            if (((ProfItem *)names->pdata[j])->by_name == item->by_name)
                return names->pdata[j];
    }
    return NULL;
}

gboolean prof_item_is_selected_by(const ProfItem *item, const ProfItem *selection)
{
    if (selection && selection->callee)
        selection = selection->by_name;
    return selection && (item == selection || item->by_name == selection);
}

gboolean prof_item_is_inside(const ProfItem *item, const ProfItem *ancestor)
{
    for (item = item->parent; item; item = item->parent)
        if (item == ancestor)
            return TRUE;
    return FALSE;
}
