/* The list of what was launched lately. */
#pragma once

#include "core/launch/command-line.h"

/* ProfCommandLine, newest first. */
GPtrArray *prof_recent_commands_load(void);

/* A list that cannot be saved is no reason not to launch, so these say nothing. */
void prof_recent_commands_add(const ProfCommandLine *command);
void prof_recent_commands_remove(const ProfCommandLine *command);
