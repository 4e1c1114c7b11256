/* Judges one series of a diff by its figures on the two sides. docs/gate.md has the rule. */
#pragma once

#include "core/diff/change.h"

/* A smaller change in the number of calls, or in open time, is not worth a verdict of its own. */
#define PROF_NOTABLE_CHANGE 0.1

/* Sets the change's noises and verdicts. `figures` has a bit for each figure to judge it by, or is
 * 0 for the default rule. `limit` is NaN for none. */
void prof_change_judge(ProfChange *change, guint figures, double limit, ProfNoise *noise);
