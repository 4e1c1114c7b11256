/* Where each box of the flame tree goes: a band for each track, with its root on top. */
#pragma once

#include "core/view/view-nodes.h"

typedef struct {
    ProfViewNode *view_node;
    double x, width; /* as parts of the whole width */
    double y;        /* in rows */
} ProfFlameBox;

/* Neighbours that are each too narrow to see, which would otherwise pass for self time. */
typedef struct {
    ProfFlameBox box; /* its view node is their parent */
    guint count;
    gboolean has_match; /* in one of them, or inside one */
} ProfFlameCrowd;

typedef struct {
    const ProfSearch *search;
    GArray *crowds;
    GArray *boxes;            /* ProfFlameBox, each parent before its children */
    double height;            /* in rows */
    GHashTable *band_heights; /* they only grow, so that the bands below keep their place */
} ProfFlameLayout;

ProfFlameLayout *prof_flame_layout_new(void);
void prof_flame_layout_free(ProfFlameLayout *layout);

/* `zoom`, unless it is NULL, takes the whole width, under its ancestors. Siblings keep the order
 * in which they were first seen. Spans are left out. */
void prof_flame_layout_update(ProfFlameLayout *layout, const ProfViewNodes *view_nodes,
                              ProfViewNode *zoom, const ProfSearch *search);

/* These return NULL if there is none. */
const ProfFlameBox *prof_flame_layout_box_at(const ProfFlameLayout *layout, double x, double y);
const ProfFlameBox *prof_flame_layout_box_of(const ProfFlameLayout *layout,
                                             const ProfViewNode *view_node);

/* The next box to the left or right (dx), or up or down (dy); each is -1, 0 or 1. */
const ProfFlameBox *prof_flame_layout_neighbour(const ProfFlameLayout *layout,
                                                const ProfFlameBox *box, int dx, int dy);
