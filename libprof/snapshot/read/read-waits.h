/* Divides each zone's time into running, runnable and blocked. False means that memory ran out.
 *
 * Perf events give every wait, so the rest of a zone's time is exactly what it ran. The timer's
 * waits are estimates, and so is its running time, which starts as that of the samples. */
#pragma once

#include "snapshot/model/tree.h"

/* Notes a state of a zone or a thread's root, for the next. */
bool prof_waits_add(ProfNode *node, const ProfSampleNode *state);

/* Call once for each thread, when it has all its functions and states. */
bool prof_waits_add_up(ProfNode *root, const ProfSamplesHeader *samples);
