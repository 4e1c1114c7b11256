/* Puts one call into words, as plain text. */
#pragma once

#include "core/session/session.h"

/* Its name and how long it took. */
char *prof_text_of_call_title(ProfSession *session, const ProfCall *call);

/* When and where it was. */
char *prof_text_of_call_place(ProfSession *session, const ProfCall *call);

/* Its note, its way through the queue, or why the timeline lacks it. It may be empty. */
char *prof_text_of_call_story(ProfSession *session, const ProfCall *call);

/* All three, a line each. */
char *prof_text_of_call(ProfSession *session, const ProfCall *call);
