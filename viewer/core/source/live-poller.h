/* Decides when the totals of live runs are read, and reads them. The attached and the launched
 * source each have one. */
#pragma once

#include "core/live/run-set.h"
#include "core/source/source.h"

typedef struct {
    ProfRunSet *runs;

    ProfTimedSnapshot *latest; /* (nullable) */
    uint64_t activity;         /* of the runs, just before `latest` was read */
    gint64 read_at, due_at, quietly_due_at;
    gboolean has_read_all, is_lost;
} ProfLivePoller;

/* The runs' events go to the source's history. */
void prof_live_poller_init(ProfLivePoller *poller, ProfSource *source);
void prof_live_poller_clear(ProfLivePoller *poller);

typedef enum {
    PROF_POLL_EXPECTS_MORE_RUNS = 1, /* so the state is "running", whatever the runs so far do */

    /* Once the first run's file is cut short, the last whole snapshot stays. */
    PROF_POLL_STOPS_AT_A_CUT = 2,
} ProfPollFlags;

void prof_live_poller_poll(ProfLivePoller *poller, ProfPollFlags flags, ProfSourcePoll *poll);
