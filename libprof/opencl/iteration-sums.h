/* Adds up commands' times for each iteration. A command counts in the iteration in which it was
 * enqueued, but is recorded later and in any order. So each iteration's sums wait here until it has
 * ended and all its commands are in. Only for the one thread that collects. */
#pragma once

#include "record/plugin/device-commands.h"

/* Keeps the command's iteration open until the command is released. A command that was slow to get
 * here is moved to the first iteration that has not ended. */
void prof_iteration_sums_hold(ProfCommandRecord *command);
void prof_iteration_sums_release(const ProfCommandRecord *command);

/* Add a command that has been recorded, and subtract one that is about to be renamed. */
void prof_iteration_sums_add(const ProfCommandRecord *command);
void prof_iteration_sums_subtract(const ProfCommandRecord *command);

/* Says that all iterations before this one have ended. */
void prof_iteration_sums_end_before(uint64_t iteration);

/* In a forked child: drops the parent's sums. */
void prof_iteration_sums_forget(void);
