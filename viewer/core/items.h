/* Readings come and go; items stay. Views hold on to items, so that selection, expansion, zoom
 * and order survive each update. */
#pragma once

#include "core/reading.h"

typedef struct ProfItem ProfItem;

struct ProfItem {
    ProfKind kind;
    const char *name;
    ProfItem *parent;
    ProfItem *root;      /* its thread or device; NULL for a top */
    GPtrArray *children; /* in the order in which they were first seen */
    guint place;         /* among its parent's */
    guint depth;         /* a root's is 0 */

    const ProfNode *node; /* in the current reading; NULL if its thread has been renamed since */

    /* The row of the table by name that counts it: itself for such a row, NULL without calls. */
    ProfItem *by_name;

    gboolean left_open; /* when the run ended: this is where it was */
    gboolean expanded;
    guint rank; /* its last place among its siblings in the table */
};

typedef struct {
    ProfItem *by_path, *by_name; /* the tops, whose children are the roots */
    GHashTable *all;
} ProfItems;

ProfItems *prof_items_new(void);
void prof_items_free(ProfItems *items);

/* The items borrow from `reading` until the next update. */
void prof_items_update(ProfItems *items, const ProfReading *reading);

/* Whether it is named after one, as the layer's zones and transfers are. */
gboolean prof_is_opencl_call(const ProfNode *node);

/* Of more interest or else, by more than `factor`, of more self time. */
gboolean prof_node_is_hotter(const ProfNode *node, const ProfNode *other, unsigned factor);

/* The repeated zone with the most self time, or the next best thing. NULL if there is none. */
ProfItem *prof_items_find_hottest(const ProfItems *items);

/* For a row by name, the largest of the paths that it sums; otherwise the item itself. */
ProfItem *prof_items_find_path(const ProfItems *items, ProfItem *item);

static inline gboolean prof_item_is_by_name(const ProfItem *item)
{
    return item->by_name == item;
}

/* Only then are a kernel's variants worth drawing. */
static inline gboolean prof_item_has_several_variants(const ProfItem *item)
{
    return item->kind == PROF_KIND_KERNEL && item->children->len > 1;
}

/* Whether `selection` is `item`, or is the row by name that sums it. */
gboolean prof_item_is_selected_by(const ProfItem *item, const ProfItem *selection);

gboolean prof_item_is_inside(const ProfItem *item, const ProfItem *ancestor);
