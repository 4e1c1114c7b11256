/* All the views of one attached program, and the actions on it.
 *
 * Signal: "save-finished" (const char *file_name); the name is NULL if nothing was saved. */
#pragma once

#include "core/session.h"

#include <adwaita.h>

#define PROF_TYPE_SESSION_PAGE prof_session_page_get_type()
G_DECLARE_FINAL_TYPE(ProfSessionPage, prof_session_page, PROF, SESSION_PAGE, GtkBox)

ProfSessionPage *prof_session_page_new(ProfSession *session);

ProfSession *prof_session_page_get_session(ProfSessionPage *self);

/* save, pause, page and scale. The window offers them under "session". */
GActionGroup *prof_session_page_get_actions(ProfSessionPage *self);

/* True if the program has exited, its segment is gone, and its last figures are not saved. */
gboolean prof_session_page_holds_the_only_copy(ProfSessionPage *self);
