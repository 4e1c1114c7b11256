/* Decides when the totals of live runs are read, and reads them. ProfAttachedSource and
 * ProfLaunchedSource each have a poller. */
#pragma once

#include "core/live/run-set.h"
#include "core/source/source.h"

typedef struct {
    ProfRunSet *runs;

    ProfTimedSnapshot *latest; /* (nullable) */
    uint64_t activity;         /* of the runs, just before `latest` was read */
    /* The next read is due at `due_at` if the runs have changed, and otherwise at `idle_due_at`. */
    gint64 read_at, due_at, idle_due_at;
    gboolean has_read_all, is_lost;
} ProfLivePoller;

/* The runs' events go to the source's history. */
void prof_live_poller_init(ProfLivePoller *poller, ProfSource *source);
void prof_live_poller_clear(ProfLivePoller *poller);

typedef enum {
    PROF_POLL_EXPECTS_MORE_RUNS = 1, /* so the state is "running", whatever the runs so far do */

    /* Once the first run's file is cut short, the last whole snapshot stays. */
    PROF_POLL_STOPS_IF_TRUNCATED = 2,
} ProfPollFlags;

void prof_live_poller_poll(ProfLivePoller *poller, ProfPollFlags flags, ProfSourcePoll *poll);
