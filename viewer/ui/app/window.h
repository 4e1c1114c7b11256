/* The main window: tabs, under one header bar that acts on whichever is selected. */
#pragma once

#include "core/remote/link.h"
#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_WINDOW prof_window_get_type()
G_DECLARE_FINAL_TYPE(ProfWindow, prof_window, PROF, WINDOW, AdwApplicationWindow)

ProfWindow *prof_window_new(GtkApplication *application);

/* These use the selected tab if it shows the list of programs, and otherwise open a new tab. `link`
 * is (nullable): NULL is this machine. */
void prof_window_show_session(ProfWindow *self, ProfSession *session);
void prof_window_show_child(ProfWindow *self, ProfChild *child);
void prof_window_show_link(ProfWindow *self, ProfLink *link);

/* Returns (nullable) the selected tab's session; NULL while that tab shows the list of programs. */
ProfSession *prof_window_get_session(ProfWindow *self);
