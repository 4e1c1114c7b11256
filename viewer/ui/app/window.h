/* Tabs, under one header bar that serves whichever is selected. */
#pragma once

#include "core/remote/link.h"
#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_WINDOW prof_window_get_type()
G_DECLARE_FINAL_TYPE(ProfWindow, prof_window, PROF, WINDOW, AdwApplicationWindow)

ProfWindow *prof_window_new(GtkApplication *application);

/* In the selected tab if that shows the list, and otherwise in a new one. */
void prof_window_show_session(ProfWindow *self, ProfSession *session);
void prof_window_show_child(ProfWindow *self, ProfChild *child);
void prof_window_show_link(ProfWindow *self, ProfLink *link);

/* The selected tab's; NULL while that shows the list. */
ProfSession *prof_window_get_session(ProfWindow *self);
