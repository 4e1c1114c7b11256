/* Holds commands until they finish. A thread of ours polls them, since event callbacks delay the
 * next kernel and, on PoCL, never fire for a command that failed. Nothing waits for a device. */
#pragma once

#include "opencl/command.h"

/* Copies the command, and takes over its reference to its event. */
void prof_collector_add(const ProfCommand *command);

/* Records what has finished, on the calling thread, so that a crash or _exit() cannot lose it.
 * It keeps to a context that the caller holds: releasing another's event could run that context's
 * destructor callback here, under whatever locks the caller has. */
void prof_collector_collect(cl_context context);

/* See prof_late_names_give(). */
bool prof_collector_name(cl_event event, ProfRef name);

/* Harvests once more and stops polling, since the driver is about to go. */
void prof_collector_stop(void);
