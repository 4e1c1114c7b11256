/* All the views of one attached program, and the actions on it.
 *
 * Signals: "save-finished" (gboolean saved); "rerun"; "restarted" (ProfSession *next) when the user
 * wants to follow the program's next run. */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_SESSION_PAGE prof_session_page_get_type()
G_DECLARE_FINAL_TYPE(ProfSessionPage, prof_session_page, PROF, SESSION_PAGE, GtkBox)

ProfSessionPage *prof_session_page_new(ProfSession *session);

/* Looks at its run as `earlier` did, with that one's figures as the baseline. */
void prof_session_page_continue_from(ProfSessionPage *self, ProfSessionPage *earlier);

ProfSession *prof_session_page_get_session(ProfSessionPage *self);
AdwViewStack *prof_session_page_get_views(ProfSessionPage *self);

/* The window offers them under "session". */
GActionGroup *prof_session_page_get_actions(ProfSessionPage *self);

void prof_session_page_show_details(ProfSessionPage *self, gboolean shown);

typedef enum {
    PROF_LEAVING_IS_FREE,
    PROF_LEAVING_MAY_LOSE_THE_FIGURES, /* its link is down */
    PROF_LEAVING_LOSES_THE_FIGURES,    /* the run has ended, and they exist nowhere else */
    PROF_LEAVING_STOPS_THE_PROGRAM,    /* which was launched from here */
} ProfLeavingCost;

ProfLeavingCost prof_session_page_get_leaving_cost(ProfSessionPage *self);
