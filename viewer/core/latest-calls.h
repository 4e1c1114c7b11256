/* Keeps the last few calls of every series, from the rings. */
#pragma once

#include "snapshot/ring-reader.h"
#include "snapshot/snapshot.h"

#include <glib.h>

#define PROF_LATEST_CALLS 32

typedef struct {
    uint64_t ended; /* ns since the first run began */
    double amount;  /* ns, or a counter's value */
    char note[2 * PROF_MAX_NOTE];
} ProfCall;

typedef struct ProfLatestCalls ProfLatestCalls;

ProfLatestCalls *prof_latest_calls_new(void);
void prof_latest_calls_free(ProfLatestCalls *latest);

/* Reads what is new in every ring of a run, and returns the most events that any one of them gave.
 * Runs are numbered as in the snapshot. One thread drains; any other may ask meanwhile. */
uint64_t prof_latest_calls_drain(ProfLatestCalls *latest, guint run_number, ProfSegmentView *view);

/* The node's calls since the last reset, newest first. Returns how many there are. */
guint prof_latest_calls_get(ProfLatestCalls *latest, const ProfNode *node,
                            const ProfSnapshot *snapshot, ProfCall calls[PROF_LATEST_CALLS]);
