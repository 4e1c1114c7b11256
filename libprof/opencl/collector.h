/* The collector holds commands until they finish, and then records them. A thread of ours polls
 * them, since event callbacks delay the next kernel and, on PoCL, never fire for a command that
 * failed. Nothing waits for a device. */
#pragma once

#include "opencl/command.h"

/* Copies `command`, and takes over the reference to its event (transfer full). */
void prof_collector_add(const ProfCommand *command);

/* Records what has finished, on the calling thread, so that a crash or _exit() cannot lose it. It
 * keeps to `context`, which the caller holds: releasing another context's event could run that
 * context's destructor callback here, under whatever locks the caller has. */
void prof_collector_collect(cl_context context);

/* Names the command that the layer captured with `event`; 0 keeps its default name. False if there
 * is no such command to name. */
bool prof_collector_name(cl_event event, ProfRef name);

/* Collects once more and stops polling, since the driver is about to go. */
void prof_collector_stop(void);
