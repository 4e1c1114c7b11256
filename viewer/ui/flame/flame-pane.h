/* The flame tree in a scrolled window, under breadcrumbs of the zones that it is zoomed into. */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_FLAME_PANE prof_flame_pane_get_type()
G_DECLARE_FINAL_TYPE(ProfFlamePane, prof_flame_pane, PROF, FLAME_PANE, GtkBox)

void prof_flame_pane_set_session(ProfFlamePane *self, ProfSession *session);

/* Undoes the last zoom. False if the pane is hidden or already shows the whole tree. */
gboolean prof_flame_pane_zoom_back(ProfFlamePane *self);
