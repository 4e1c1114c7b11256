/* Each device's busy time, which is the union of its commands, and the idle gaps between them.
 *
 * Busy time is recorded as commands are collected. A gap waits until no command that could lie in
 * it is under way. */
#pragma once

#include "opencl/command.h"

/* The first three are for any thread. A command is under way from this, which comes before the
 * driver's call, until it is added or given up. Only the first call for a command counts. */
void prof_busy_time_expect(ProfCommand *command);
void prof_busy_time_give_up(const ProfCommand *command);

/* Notes what the enqueuing thread has open. `since` is when its last OpenCL call returned. */
void prof_busy_time_mark_host(ProfCommand *command, uint64_t since);

/* The rest are for the one thread that collects. This takes a command that has finished. */
void prof_busy_time_add(const ProfCommand *command);

/* Records what has been added. With `is_final`, no gap waits any longer. */
void prof_busy_time_record(bool is_final);

/* In a forked child: drops the parent's state. */
void prof_busy_time_forget(void);
