/* Computes where each box of the flame tree goes. Each track (a thread or device) gets a horizontal
 * band, with its root on top. */
#pragma once

#include "core/view/view-nodes.h"

typedef struct {
    ProfViewNode *view_node;
    double x, width;     /* as fractions of the whole width */
    double y;            /* in rows */
    ProfViewNode *above; /* (nullable) that of the box over it */
    guint folded;        /* how many wrappers lie between those two */
} ProfFlameBox;

/* One box for adjacent siblings that are each too narrow to see. Left blank, their space would look
 * like the parent's self time. */
typedef struct {
    ProfFlameBox box; /* its view node is their parent */
    guint count;
    gboolean has_match; /* in one of them, or inside one */
} ProfFlameMergedBox;

/* The wall time that a thread spent outside zones, or in which a device ran nothing. */
typedef struct {
    ProfFlameBox box; /* its view node is the root */
    double ns;        /* of all the root's threads or processes together */
} ProfFlameRest;

typedef struct {
    /* For the caller to set. */
    gboolean has_one_scale;        /* otherwise each band's time in calls fills the width */
    const ProfViewNode *selection; /* (nullable) it is never folded away */

    const ProfSearch *search;
    GHashTable *wrappers;     /* a set of view nodes, so that one at the limit does not flicker */
    GArray *rests;            /* (element-type ProfFlameRest) */
    GArray *merged_boxes;     /* (element-type ProfFlameMergedBox) */
    GArray *boxes;            /* (element-type ProfFlameBox) each parent before its children */
    double height;            /* in rows */
    GHashTable *band_heights; /* rows by view node; they only grow, so lower bands stay in place */
} ProfFlameLayout;

ProfFlameLayout *prof_flame_layout_new(void);
void prof_flame_layout_free(ProfFlameLayout *layout);

/* `zoom` (nullable) fills the whole width, under its ancestors. Siblings keep the order in which
 * they were first seen, but functions follow zones. Spans are left out. With one scale, a band is
 * as wide as its wall time, and that of several threads shows their mean. */
void prof_flame_layout_update(ProfFlameLayout *layout, const ProfViewNodes *view_nodes,
                              ProfViewNode *zoom, const ProfSearch *search);

/* Both return (transfer none) (nullable) a box that is valid until the next update. */
const ProfFlameBox *prof_flame_layout_box_at(const ProfFlameLayout *layout, double x, double y);
const ProfFlameBox *prof_flame_layout_box_of(const ProfFlameLayout *layout,
                                             const ProfViewNode *view_node);

/* Returns (transfer none) (nullable) the next box to the left or right (`dx`), or up or down
 * (`dy`). Each is -1, 0 or 1. */
const ProfFlameBox *prof_flame_layout_neighbour(const ProfFlameLayout *layout,
                                                const ProfFlameBox *box, int dx, int dy);
