/* Every series of one or more runs: the one model behind each view and format. */
#pragma once

#include "snapshot/model/run.h"
#include "snapshot/model/tree.h"

typedef struct {
    ProfRun *runs;    /* a list */
    ProfTree *tracks; /* a root for each track of each run, run by run */
    ProfTree *ranks;  /* or NULL; see ranks.h */

    /* Nothing is merged, unless this is set: one run of each program then has the tracks of all. */
    bool has_merged_runs;
} ProfSnapshot;

/* NULL if memory ran out. */
ProfSnapshot *prof_snapshot_new(void);
void prof_snapshot_free(ProfSnapshot *snapshot);

static inline bool prof_snapshot_has_running_run(const ProfSnapshot *snapshot)
{
    const ProfRun *run = snapshot->runs;
    while (run && run->state != PROF_RUN_RUNNING)
        run = run->next;
    return run != NULL;
}
