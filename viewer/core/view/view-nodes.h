/* Readings come and go; items stay. Views hold on to items, so that selection, expansion, zoom
 * and order survive each update. */
#pragma once

#include "core/base/search.h"
#include "core/view/view-model.h"

typedef struct ProfItem ProfItem;

struct ProfItem {
    ProfKind kind;
    const char *name, *folded_name;
    ProfItem *parent;
    ProfItem *root;      /* its thread or device; NULL for a top */
    GPtrArray *children; /* in the order in which they were first seen */
    guint place;         /* among its parent's */
    guint depth;         /* a root's is 0 */
    ProfItem *callee;    /* in the inverted tree, the first-level item whose calls it counts */

    const ProfNode *node; /* NULL if the current reading lacks it, as after a reset */

    /* The row of the table by name that counts it: itself for such a row, NULL without calls. */
    ProfItem *by_name;

    gboolean left_open; /* when the run ended: this is where it was */
    gboolean is_listed; /* among its parent's children */
    gboolean expanded;
    /* The last search that it was tried against; that it or something inside it matched; and that
     * something inside it matched. */
    guint searched_stamp, search_stamp, inner_match_stamp;
    guint rank; /* its last place among its siblings in the table */
};

typedef struct {
    ProfItem *item;
    const ProfNode *node;
    ProfItem *by_name;
    gboolean left_open;
} ProfBinding;

typedef struct {
    ProfItem *by_path, *by_name, *by_caller; /* the tops, whose children are the roots */
    GArray *bindings;                        /* the current reading's, parents first; or NULL */
    GHashTable *all;                         /* the binding thread's own */
} ProfItems;

ProfItems *prof_items_new(void);
void prof_items_free(ProfItems *items);

/* Finds or makes the item for each node. This is the slow half of an update, and one other thread
 * may do it while the views use the items. */
void prof_items_bind(ProfItems *items, ProfReading *reading);

/* The items borrow from `reading` until the next update. */
void prof_items_update(ProfItems *items, const ProfReading *reading);

/* Brings the items' stamps up to date. `search` may be NULL. */
void prof_items_search(const ProfItems *items, const ProfSearch *search);

static inline gboolean prof_item_leads_to_match(const ProfItem *item, const ProfSearch *search)
{
    return search && search->folded && item->search_stamp == search->stamp;
}

/* The path that counts the calls of a segment's node, or NULL. */
ProfItem *prof_items_find_origin(const ProfItems *items, ProfOrigin origin);

/* Whether it is named after one, as the layer's zones and transfers are. */
gboolean prof_is_opencl_call(const ProfNode *node);

/* Of more interest or else, by more than `factor`, of more self time. */
gboolean prof_node_is_hotter(const ProfNode *node, const ProfNode *other, unsigned factor);

/* For a row by name or by caller, the largest path of that name; otherwise the item itself. */
ProfItem *prof_items_find_path(const ProfItems *items, ProfItem *item);

/* In the inverted tree, the item itself if it is there, or else the row that counts its calls. */
ProfItem *prof_items_find_callee(const ProfItems *items, ProfItem *item);

static inline gboolean prof_item_is_by_name(const ProfItem *item)
{
    return item->by_name == item;
}

static inline gboolean prof_item_is_caller(const ProfItem *item)
{
    return item->callee && item->callee != item;
}

/* Only then are a kernel's variants worth drawing. */
static inline gboolean prof_item_has_several_variants(const ProfItem *item)
{
    return item->kind == PROF_KIND_KERNEL && !item->callee && item->children->len > 1;
}

/* Whether `selection` is `item`, or is the row by name that sums it. */
gboolean prof_item_is_selected_by(const ProfItem *item, const ProfItem *selection);

gboolean prof_item_is_inside(const ProfItem *item, const ProfItem *ancestor);
