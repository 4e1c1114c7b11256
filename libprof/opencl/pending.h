/* The commands that have not finished, sorted into lanes so that a long queue costs one look. */
#pragma once

#include "opencl/command.h"

/* Takes over a command from the pool. Lock-free, from any thread. */
void prof_pending_add(ProfCommand *command);

/* The rest are for the one thread that harvests. */

typedef enum {
    PROF_COLLECT_ON_HOST, /* of one context; may put off the old end of a long unordered list */
    PROF_COLLECT_POLLING, /* of the drivers that are thread-safe */
    PROF_COLLECT_ALL,     /* also behind an unfinished command of an in-order queue */
} ProfCollectScope;

typedef struct {
    ProfCollectScope scope;
    cl_context context;
} ProfCollectRequest;

/* Takes in what has been added, as each harvest does, but without a call to the driver. */
void prof_pending_take_incoming(void);

void prof_pending_collect(ProfCollectRequest request);

bool prof_pending_is_empty(void);

/* Counts each as a loss, without a call to the driver. */
void prof_pending_count_as_lost(void);

/* In a forked child. */
void prof_pending_forget(void);
