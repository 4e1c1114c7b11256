/* Finds out whether a command is over, without disturbing its driver.
 *
 * Asking for the status of an unfinished command makes AMD's driver enqueue a marker, and Intel's
 * GPU driver flush. Asking for its END does neither, and both give one to a command that failed.
 * Other drivers may not, so there the status is asked for once the command must be over. */
#pragma once

#include "opencl/command.h"

/* Zero if the driver has none. */
static inline cl_ulong prof_event_ask_timestamp(cl_event event, cl_profiling_info which)
{
    cl_ulong ns = 0;
    cl_int error = prof_driver.clGetEventProfilingInfo(event, which, sizeof ns, &ns, NULL);
    return error == CL_SUCCESS ? ns : 0;
}

/* Returns CL_COMPLETE, an error, or more than CL_COMPLETE if it is not known to be over. `*end`
 * gets its END if that was asked for, or else 0. With `is_urgent`, as at exit, the driver is asked
 * even if it may then run the program's callbacks. */
cl_int prof_completion_ask(const ProfCommand *command, bool is_urgent, cl_ulong *end);

/* Whether the command could have failed unnoticed, for lack of an END. */
bool prof_completion_may_hide_failure(const ProfCommand *command);

/* Says that all the commands of a queue, by its tag, that were enqueued before `ticks` are over.
 * Any thread may call this. */
void prof_completion_note_drained(uint32_t queue, uint64_t ticks);
