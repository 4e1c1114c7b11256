/* The totals of a launch's runs whose segments have been freed. They are packed as .prof files of a
 * few runs each, which are held in memory. The folder gets a copy of them while it has room, for
 * other readers and in case the launcher is killed. */
#pragma once

#include "core/launch/launch-folder.h"
#include "snapshot/read/segment-view.h"

#define PROF_ENDED_RUNS_PREFIX "ended-"

typedef struct ProfEndedRuns ProfEndedRuns;

ProfEndedRuns *prof_ended_runs_new(void);
void prof_ended_runs_free(ProfEndedRuns *runs);

void prof_ended_runs_add(ProfEndedRuns *runs, ProfSegmentView *view);

/* Adds a run that has nothing but the loss of `count` processes, of which `pid` is the first. */
void prof_ended_runs_add_missing(ProfEndedRuns *runs, int pid, guint count);

/* Brings the folder's copies up to date. With `leaves_room`, it leaves out any that would crowd the
 * segments, and marks the folder as incomplete. Returns whether all are there. */
gboolean prof_ended_runs_copy_to(ProfEndedRuns *runs, const ProfLaunchFolder *folder,
                                 gboolean leaves_room);

/* Adds to `paths` (element-type filename) a way to read each file, for as long as `runs` lives. */
void prof_ended_runs_list_paths(ProfEndedRuns *runs, const ProfLaunchFolder *folder,
                                GPtrArray *paths);
