/* Describes one OpenCL command in the user's language. All results are (transfer full) printable
 * plain text, never markup. */
#pragma once

#include "core/history/calls.h"

/* A transfer's size, direction and rate or a kernel's variant, and the queue. Empty for a call that
 * is no command. `node` (nullable) is its kernel or variant in a view model, which has the short
 * labels. */
char *prof_text_of_command(const ProfCall *call, const ProfNode *node);

/* For a line in a list of calls, with the call site. NULL if there is nothing to say. */
char *prof_text_of_command_briefly(const ProfCall *call, const ProfNode *node);

/* Such as "step (solver.c:12)". NULL if the call has no site. */
char *prof_text_of_site(const ProfCall *call, gboolean with_folder);
