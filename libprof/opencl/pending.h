/* The commands that have not finished, sorted into lanes so that a long queue costs one look. */
#pragma once

#include "opencl/command.h"

/* Takes over a command from the pool. Lock-free, from any thread. */
void prof_pending_add(ProfCommand *command);

/* The rest are for the one thread that harvests. */

typedef enum {
    PROF_HARVEST_QUICK, /* may put off a long list of commands that can finish in any order */
    PROF_HARVEST_FULL,
    PROF_HARVEST_EVERY, /* also looks behind an unfinished command of an in-order queue */
} ProfHarvestDepth;

void prof_pending_harvest(ProfHarvestDepth depth);

bool prof_pending_is_empty(void);

/* Counts each as a loss, without a call to the driver. */
void prof_pending_give_up(void);

/* In a forked child. */
void prof_pending_forget(void);
