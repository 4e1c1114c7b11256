/* Follows a command that is known only by its event. */
#pragma once

#include "opencl/driver.h"
#include "segment/layout.h"

#include <stdbool.h>

/* False for a null, invalid or user event. */
bool prof_event_ask_queue(cl_event event, cl_command_queue *queue);

typedef struct {
    const char *call; /* the function that enqueues it; NULL for an extension's */
    ProfKind kind;
} ProfCommandType;

ProfCommandType prof_event_ask_type(cl_event event);

/* `name` may be NULL. */
void prof_event_record(cl_event event, const char *name);
