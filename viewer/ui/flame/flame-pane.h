/* The flame tree, scrolled, under the trail of zones that it is zoomed into. */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_FLAME_PANE prof_flame_pane_get_type()
G_DECLARE_FINAL_TYPE(ProfFlamePane, prof_flame_pane, PROF, FLAME_PANE, GtkBox)

void prof_flame_pane_set_session(ProfFlamePane *self, ProfSession *session);

gboolean prof_flame_pane_zoom_back(ProfFlamePane *self);
