/* All the views of one attached program, and the actions on it.
 *
 * Signals: "save-finished" (const char *file_name), where the name is NULL if nothing was saved;
 * "rerun". */
#pragma once

#include "core/session.h"

#include <adwaita.h>

#define PROF_TYPE_SESSION_PAGE prof_session_page_get_type()
G_DECLARE_FINAL_TYPE(ProfSessionPage, prof_session_page, PROF, SESSION_PAGE, GtkBox)

ProfSessionPage *prof_session_page_new(ProfSession *session);

ProfSession *prof_session_page_get_session(ProfSessionPage *self);

/* save, pause, page, scale, stop and rerun. The window offers them under "session". */
GActionGroup *prof_session_page_get_actions(ProfSessionPage *self);

typedef enum {
    PROF_LEAVING_IS_FREE,
    PROF_LEAVING_LOSES_THE_FIGURES, /* the run has ended, and they exist nowhere else */
    PROF_LEAVING_STOPS_THE_PROGRAM, /* which was launched from here */
} ProfLeavingCost;

ProfLeavingCost prof_session_page_get_leaving_cost(ProfSessionPage *self);
