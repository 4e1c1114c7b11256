/* Describes one call in plain text. Every function returns (transfer full) a string. */
#pragma once

#include "core/session/session.h"

/* The call's name and how long it took. */
char *prof_text_of_call_title(ProfSession *session, const ProfCall *call);

/* When the call began, and in which track and zones. */
char *prof_text_of_call_place(ProfSession *session, const ProfCall *call);

/* A command's size or variant, and its queue. Empty for any other call. */
char *prof_text_of_call_command(ProfSession *session, const ProfCall *call);

/* The call's note; for a command, where it was enqueued and how long it waited; or why the timeline
 * lacks the call. It may be empty. */
char *prof_text_of_call_details(ProfSession *session, const ProfCall *call);

/* The function and line that enqueued a command. Empty if they were not recorded. */
char *prof_text_of_call_site(const ProfCall *call, gboolean with_folder);

/* All that is known of the call, on a few lines. */
char *prof_text_of_call(ProfSession *session, const ProfCall *call);
