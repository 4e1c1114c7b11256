/* The status bar: whether the program is running, for how long, and what could not be recorded. */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_STATUS_BAR prof_status_bar_get_type()
G_DECLARE_FINAL_TYPE(ProfStatusBar, prof_status_bar, PROF, STATUS_BAR, GtkBox)

void prof_status_bar_set_session(ProfStatusBar *self, ProfSession *session);
