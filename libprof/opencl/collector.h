/* Holds commands until they finish. A thread of ours polls them, since event callbacks delay the
 * next kernel and, on PoCL, never fire for a command that failed. */
#pragma once

#include "opencl/command.h"

/* Takes over the command's reference to its event. It never waits for the device. */
void prof_collector_add(const ProfCommand *command);
