/* The commands that the viewer launched most recently, kept in the user's state folder. */
#pragma once

#include "core/launch/command-line.h"

/* Returns (transfer full) (element-type ProfCommandLine) the commands, newest first. */
GPtrArray *prof_recent_commands_load(void);

/* These two ignore errors, since a list that cannot be saved is no reason not to launch. */
void prof_recent_commands_add(const ProfCommandLine *command);
void prof_recent_commands_remove(const ProfCommandLine *command);
