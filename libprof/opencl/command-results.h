/* Reads the times of a command that has finished, and records them. */
#pragma once

#include "opencl/command.h"

bool prof_command_has_finished(const ProfCommand *command);

/* If the command has finished or failed, reads its times or notes its loss, releases its event and
 * returns true. One caller at a time. For `is_urgent`, see completion.h. */
bool prof_command_try_to_finish(ProfCommand *command, bool is_urgent);

/* Records a finished command, or counts its loss. It is then no longer pending. */
void prof_command_record(ProfCommand *command, bool is_provisional);
