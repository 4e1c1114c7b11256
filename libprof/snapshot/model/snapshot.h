/* The figures of one or more runs at one time: the model behind every view and file format. */
#pragma once

#include "snapshot/model/self-time.h"

typedef struct {
    ProfRun *runs;    /* a list */
    ProfTree *tracks; /* a root for each track of each run, run by run */
    ProfTree *ranks;  /* (nullable) see analysis/ranks.h */

    /* To save memory, the tracks of all the runs of a program were merged into its first run's. */
    bool has_merged_runs;
} ProfSnapshot;

/* NULL if memory ran out. */
ProfSnapshot *prof_snapshot_new(void);

/* An empty snapshot whose paths will have the same numbers as those of `earlier` (nullable). NULL
 * if memory ran out. */
ProfSnapshot *prof_snapshot_new_like(const ProfSnapshot *earlier);
void prof_snapshot_free(ProfSnapshot *snapshot);

static inline bool prof_snapshot_has_running_run(const ProfSnapshot *snapshot)
{
    const ProfRun *run = snapshot->runs;
    while (run && run->state != PROF_RUN_RUNNING)
        run = run->next;
    return run != NULL;
}

/* That of the first run that was sampled. */
static inline ProfSampleSource prof_snapshot_sample_source(const ProfSnapshot *snapshot)
{
    const ProfRun *run = snapshot->runs;
    while (run && run->sample_source == PROF_SAMPLED_NEVER)
        run = run->next;
    return run ? run->sample_source : PROF_SAMPLED_NEVER;
}

/* For a root of a snapshot, or of a tree by path. */
ProfCapacity prof_track_capacity(const ProfNode *root);

/* For merging `track` into `root`. False if memory ran out. */
bool prof_track_add_capacity(ProfNode *root, const ProfNode *track);

/* The name that one of a snapshot's tracks is merged by. A device goes by its label, so that two
 * devices of one model stay apart. */
static inline const char *prof_track_merged_name(const ProfNode *track)
{
    return track->kind == PROF_KIND_THREAD ? prof_node_details(track)->track.group : track->name;
}

/* The name of the root under which prof_merge_by_name() puts the contents of `root`. */
static inline const char *prof_track_group_name(const ProfNode *root)
{
    return root->kind == PROF_KIND_THREAD ? "all threads" : root->name;
}
