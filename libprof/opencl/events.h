/* Follows a command that is known only by its event. */
#pragma once

#include "opencl/driver.h"

#include <stdbool.h>

/* False for a null, invalid or user event. */
bool prof_event_ask_queue(cl_event event, cl_command_queue *queue);

cl_command_type prof_event_ask_type(cl_event event);

/* `name` may be NULL. */
void prof_event_follow(cl_event event, const char *name);
