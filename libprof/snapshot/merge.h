/* The two ways in which views arrange a snapshot. Both return NULL if memory ran out. */
#pragma once

#include "snapshot/snapshot.h"

/* The call trees, with threads of one name merged. Threads come first, then devices. */
ProfTree *prof_merge_by_path(const ProfSnapshot *snapshot);

/* One node for each name: under a single thread root for all threads together, and under a root
 * for each device. A recursive zone's `time` counts its outermost calls only. Kernels keep
 * their variants as children. */
ProfTree *prof_merge_by_name(const ProfTree *by_path);

/* Where a node of the tree by path is counted in the tree by name. NULL if it has no calls. */
const ProfNode *prof_merge_find_by_name(const ProfTree *by_name, const ProfNode *node);
