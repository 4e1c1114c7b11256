/* One OpenCL command, from prof_cl_event() until it is recorded. */
#pragma once

#include "record/devices.h"

#include <CL/cl.h>

typedef struct {
    cl_event event; /* retained */
    cl_device_id device;
    ProfCommandOrigin origin;
    ProfKind kind;
} ProfCommand;

/* If the command is over, records it or counts its loss, releases it and returns true.
 * One caller at a time. */
bool prof_command_try_to_finish(const ProfCommand *command);

/* Counts the loss and releases the event. */
void prof_command_give_up(const ProfCommand *command, ProfLossCause cause);

/* In a forked child, whose run has none of the parent's devices. */
void prof_command_forget_devices(void);
