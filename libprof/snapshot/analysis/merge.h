/* Merges a snapshot's tracks into the trees that reports and views show.
 *
 * The functions that make a tree return (transfer full), or NULL if memory ran out. The
 * snapshot must outlast the tree. `paths` (nullable) is the path table to number its nodes in. */
#pragma once

#include "snapshot/model/snapshot.h"

/* The call trees, with threads of one name merged. Threads come first, then devices. */
ProfTree *prof_merge_by_path(const ProfSnapshot *snapshot, ProfPathTable *paths);

/* The call trees, with each thread apart under its label. */
ProfTree *prof_merge_by_track(const ProfSnapshot *snapshot, ProfPathTable *paths);

/* What the call trees leave out. The first root has the tallies of all threads. Each other is a
 * device, named as in the tree by path. */
ProfTree *prof_merge_tallies(const ProfSnapshot *snapshot);

/* One node for each name: under a single thread root for all threads together, and under a root
 * for each device. A recursive zone's `time` counts its outermost calls only. Kernels keep
 * their variants as children. */
ProfTree *prof_merge_by_name(const ProfTree *by_path, ProfPathTable *paths);

/* The same, with a root for each of those of `by_track`. */
ProfTree *prof_merge_by_name_apart(const ProfTree *by_track, ProfPathTable *paths);

/* Where a node of the tree by path is counted in the tree by name. NULL if it has no calls. */
const ProfNode *prof_merge_find_by_name(const ProfTree *by_name, const ProfNode *node);

/* After merging `inner` into `row`, which has a call around it already: takes its open time, its
 * samples and its states' times out again, since they are part of the outer call's. False if memory
 * ran out. */
bool prof_merge_discount_inner(ProfNode *row, const ProfNode *inner);
