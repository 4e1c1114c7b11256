/* The program's event callbacks that have yet to run. Intel's GPU driver runs them inside any
 * question about their event, and so on our thread, or under the locks of a host thread that
 * collects. The collector therefore leaves such an event alone. Any thread may call these. */
#pragma once

#include "opencl/driver.h"

#include <stdbool.h>

typedef void (*ProfEventCallback)(cl_event event, cl_int status, void *data);

/* Does the work of clSetEventCallback(), and counts the callback as awaited until it runs. */
cl_int prof_callback_set(cl_event event, cl_int status, ProfEventCallback function, void *data);

bool prof_callback_is_awaited(cl_event event);
