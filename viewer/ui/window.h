/* Shows the list of programs, or one attached program. */
#pragma once

#include "core/session.h"

#include <adwaita.h>

#define PROF_TYPE_WINDOW prof_window_get_type()
G_DECLARE_FINAL_TYPE(ProfWindow, prof_window, PROF, WINDOW, AdwApplicationWindow)

ProfWindow *prof_window_new(GtkApplication *application);

void prof_window_show_session(ProfWindow *self, ProfSession *session);
void prof_window_show_child(ProfWindow *self, ProfChild *child);

/* NULL while the list is shown. */
ProfSession *prof_window_get_session(ProfWindow *self);
