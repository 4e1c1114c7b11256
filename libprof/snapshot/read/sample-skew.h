/* The timer samples at the kernel's ticks, so a loop that is in step with them is always seen at
 * the same few points. That shows in a zone with more samples than its exact time allows. */
#pragma once

#include "snapshot/model/tree.h"

/* Adds a loss for each such zone below `root`, whose selves must have been worked out. False if
 * memory ran out. */
bool prof_sample_skew_find(ProfRun *run, const ProfNode *root);
