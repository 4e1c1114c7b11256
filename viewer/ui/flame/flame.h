/* The flame tree widget. A click selects, a double click zooms in, and Esc goes back. It draws only
 * what its parent has in view, so it must be redrawn when the parent scrolls.
 *
 * Signals: "zoom-changed"; "height-changed". */
#pragma once

#include "core/session/session.h"

#include <gtk/gtk.h>

#define PROF_TYPE_FLAME prof_flame_get_type()
G_DECLARE_FINAL_TYPE(ProfFlame, prof_flame, PROF, FLAME, GtkWidget)

void prof_flame_set_session(ProfFlame *self, ProfSession *session);

/* The view node (nullable) that fills the width; NULL is the whole tree. */
ProfViewNode *prof_flame_get_zoom(ProfFlame *self);
void prof_flame_zoom_to(ProfFlame *self, ProfViewNode *view_node);

/* Undoes the last zoom. False if the whole tree is showing already. */
gboolean prof_flame_zoom_back(ProfFlame *self);

/* False if the view node has no box. */
gboolean prof_flame_get_node_area(ProfFlame *self, const ProfViewNode *view_node,
                                  graphene_rect_t *area);
