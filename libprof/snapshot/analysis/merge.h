/* The ways in which views arrange a snapshot. Each returns NULL if memory ran out. */
#pragma once

#include "snapshot/model/snapshot.h"

/* The call trees, with threads of one name merged. Threads come first, then devices. */
ProfTree *prof_merge_by_path(const ProfSnapshot *snapshot);

/* The same with each thread apart, under its label. */
ProfTree *prof_merge_by_track(const ProfSnapshot *snapshot);

/* One node for each name: under a single thread root for all threads together, and under a root
 * for each device. A recursive zone's `time` counts its outermost calls only. Kernels keep
 * their variants as children. */
ProfTree *prof_merge_by_name(const ProfTree *by_path);

/* What a snapshot's track is merged by. A device goes by its label, so that two of one model stay
 * apart. */
static inline const char *prof_merge_track_name(const ProfNode *track)
{
    return track->kind == PROF_KIND_THREAD ? track->track_name : track->name;
}

/* The name of the root, in the tree by name, that has what is under this one. */
const char *prof_merge_group_name(const ProfNode *root);

/* Where a node of the tree by path is counted in the tree by name. NULL if it has no calls. */
const ProfNode *prof_merge_find_by_name(const ProfTree *by_name, const ProfNode *node);
