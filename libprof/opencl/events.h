/* Works with a command that is known only by its event, as in prof_cl_event(). */
#pragma once

#include "opencl/queue-info.h"
#include "segment/layout.h"

#include <stdbool.h>

/* Gives the handle of the event's queue, which some drivers let die first. False for a null,
 * invalid or user event. */
bool prof_event_ask_queue(cl_event event, cl_command_queue *queue);

typedef struct {
    const char *call; /* the function that enqueues it; NULL for an unknown extension's */
    ProfKind kind;
} ProfCommandType;

ProfCommandType prof_event_ask_type(cl_event event);

/* Has the command recorded once it finishes. `event` is (transfer none), and `name` (nullable).
 * Without `known` (nullable), the driver is asked about the event's queue, which must be alive. */
void prof_event_record(cl_event event, const char *name, const ProfQueueInfo *known);
