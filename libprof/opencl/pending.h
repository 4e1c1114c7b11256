/* The commands that have not finished. Each in-order queue has a list of its own, so that a long
 * backlog costs only a few questions to the driver. */
#pragma once

#include "opencl/command.h"

/* Takes a command from the pool (transfer full). Lock-free, from any thread. */
void prof_pending_add(ProfCommand *command);

/* The rest are for the one thread that collects. */

typedef enum {
    PROF_COLLECT_ON_HOST, /* one context's; may put off the old end of a long unordered list */
    PROF_COLLECT_POLLING, /* those of the drivers that are thread-safe */
    PROF_COLLECT_ALL,     /* even those behind an unfinished command of an in-order queue */
} ProfCollectScope;

typedef struct {
    ProfCollectScope scope;
    cl_context context;
} ProfCollectRequest;

/* Sorts the added commands into their lists, as each collection does, but without a call to the
 * driver. */
void prof_pending_take_incoming(void);

/* Records the commands that have finished, of those that the request covers. */
void prof_pending_collect(ProfCollectRequest request);

bool prof_pending_is_empty(void);

/* Counts each pending command as a loss, without a call to the driver. */
void prof_pending_count_as_lost(void);

/* In a forked child: drops the parent's commands. */
void prof_pending_forget(void);
