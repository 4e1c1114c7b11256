/* The page for one session: all its views, and the actions on it.
 *
 * Signals: "save-finished" (gboolean saved); "rerun", to launch the command again; "restarted"
 * (ProfSession *next), when the user wants to follow the program's next run. */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_SESSION_PAGE prof_session_page_get_type()
G_DECLARE_FINAL_TYPE(ProfSessionPage, prof_session_page, PROF, SESSION_PAGE, GtkBox)

ProfSessionPage *prof_session_page_new(ProfSession *session);

/* Copies the view options and the visible view of `earlier`, whose figures become the baseline. */
void prof_session_page_continue_from(ProfSessionPage *self, ProfSessionPage *earlier);

ProfSession *prof_session_page_get_session(ProfSessionPage *self);
AdwViewStack *prof_session_page_get_views(ProfSessionPage *self);

/* The window installs these actions under the prefix "session". */
GActionGroup *prof_session_page_get_actions(ProfSessionPage *self);

void prof_session_page_show_details(ProfSessionPage *self, gboolean shown);

/* Like prof_session_get_leaving_cost(), but figures that have been saved cost nothing to leave. */
ProfLeavingCost prof_session_page_get_leaving_cost(ProfSessionPage *self);
