/* Looks after the runs of a launched command, on a thread of its own.
 *
 * - It takes hold of each segment as its process hands it over, or as it appears in the folder.
 * - It frees the segments of runs that have ended, once they are many or large, and keeps their
 *   totals: see ended-runs.h.
 * - It makes the folder again if that is deleted, with links to the segments that it holds.
 * - It marks a run that left by _exit() as having exited, and counts processes that it cannot have.
 *
 * Any thread may call these. */
#pragma once

#include "core/launch/launch-folder.h"
#include "core/sampling/sampler.h"

typedef struct ProfRunKeeper ProfRunKeeper;

/* `folder` is (transfer full). With `offers_views`, see prof_run_keeper_pop_view(). */
ProfRunKeeper *prof_run_keeper_new(ProfLaunchFolder *folder, const char *socket_name,
                                   gboolean offers_views);
void prof_run_keeper_free(ProfRunKeeper *keeper);

/* Gives a view of the next new run, for prof_run_set_add_launched(), or FALSE if none comes within
 * `timeout_us`. The caller closes it. A segment's room is not freed while a view of it is open. */
gboolean prof_run_keeper_pop_view(ProfRunKeeper *keeper, ProfSegmentView *view, gint64 timeout_us);

/* How many processes have left no recording, and of how many others it could offer no view. */
guint prof_run_keeper_count_unrecorded(ProfRunKeeper *keeper);
guint prof_run_keeper_count_unviewed(ProfRunKeeper *keeper);

/* Passes on what waitpid() gave. */
void prof_run_keeper_note_status(ProfRunKeeper *keeper, int pid, int wait_status);

/* On return it knows of every run that has started. */
void prof_run_keeper_catch_up(ProfRunKeeper *keeper);

/* The same for those that were handed over, which is quick. */
void prof_run_keeper_take_handovers(ProfRunKeeper *keeper);

/* From now on it gives each new run to `sampler`, which must finish before the keeper does. */
void prof_run_keeper_set_sampler(ProfRunKeeper *keeper, ProfSampler *sampler);

/* Catches up and stops. Returns (transfer full) (element-type filename) files that together have
 * every run, and can be read for as long as the keeper lives. */
GPtrArray *prof_run_keeper_finish(ProfRunKeeper *keeper);

/* These two are for a keeper that has finished. The first returns (transfer none) where the folder
 * is now. The second makes it hold all runs without the keeper, and returns whether it could. */
const char *prof_run_keeper_get_folder(ProfRunKeeper *keeper);
gboolean prof_run_keeper_leave_folder(ProfRunKeeper *keeper);

/* Stops, and removes the folder. */
void prof_run_keeper_remove_folder(ProfRunKeeper *keeper);
