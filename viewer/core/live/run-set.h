/* Follows some live runs: their state, their totals and their events. The viewer, and prof-cli's
 * `run`, `report --watch` and `stream`, all go through this. Each segment is mapped once, and stays
 * readable after a clean exit has removed its file.
 *
 * A set is for one thread at a time. It drains the rings on a thread of its own. */
#pragma once

#include "core/discovery/open-segment.h"
#include "core/history/history.h"

typedef struct ProfRunSet ProfRunSet;

/* What the caller wants of the runs. */
typedef struct {
    gboolean reads_totals; /* without this, a segment is unmapped once it has been drained */
    ProfHistory *history;  /* (nullable) (transfer none) where the events go */

    /* (nullable) called on the draining thread after events have come, up to 25 times a second */
    void (*on_events)(gpointer user_data);
    gpointer user_data;
} ProfRunSetOptions;

ProfRunSet *prof_run_set_new(ProfRunSetOptions options);
void prof_run_set_free(ProfRunSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfRunSet, prof_run_set_free)

/* Adds a run. Runs are numbered in the order in which they are added. */
gboolean prof_run_set_open(ProfRunSet *set, const char *path, GError **error);

/* Adds a run from prof_shared_file_map(). It shares the mapping of `view`, which the caller still
 * closes. Once the process is gone, a poll lets go of its file and keeps a copy of its totals. */
void prof_run_set_add_launched(ProfRunSet *set, ProfSegmentView *view);

/* Says how many processes should be in the set and are not. They are a loss of its first run. */
void prof_run_set_count_missing(ProfRunSet *set, guint count);

typedef struct {
    ProfRunState state;  /* running while any run is, and then the first run's */
    uint64_t activity;   /* it changes whenever a run appears, records an event or ends */
    gboolean is_drained; /* every run has ended, and all their events are in the history */
} ProfRunSetStatus;

/* Cheap enough to call many times a second. Only `is_drained` is set without `reads_totals`. */
ProfRunSetStatus prof_run_set_poll(ProfRunSet *set);

/* Returns (transfer full) the totals of all the runs. `earlier` (nullable) is an earlier result for
 * this set: paths keep their numbers, and only what has changed since is read again. */
ProfSnapshot *prof_run_set_read(ProfRunSet *set, const ProfSnapshot *earlier);

/* Stops or resumes the draining. Any thread may call this. */
void prof_run_set_pause(ProfRunSet *set, gboolean paused);

/* Drains what the rings hold now, and ends the draining for good. */
void prof_run_set_finish_draining(ProfRunSet *set);
