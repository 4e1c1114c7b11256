/* Ranks sampled functions by their self time, each together with the zone that it ran in. */
#pragma once

#include "snapshot/model/self-time.h"

typedef struct {
    const ProfNode *function; /* of its paths, the one with the most self time */
    const char *zone;         /* (nullable) the innermost one's name, or PROF_ZONE_UNKNOWN */
    double self;
    uint64_t samples; /* in the function itself */
} ProfHotFunction;

/* Its pointers are (transfer none): they belong to the tree. */
typedef struct {
    ProfHotFunction *all; /* the most self time first */
    size_t count;
    double time; /* of all of them */
    uint64_t samples;
} ProfHotFunctions;

typedef bool (*ProfNodeFilter)(const ProfNode *node, void *data);

/* Ranks the functions at and below `scope`, a node of a tree by path. `is_wanted` (nullable) only
 * leaves some out of the list, not out of its sums. False if memory ran out. */
bool prof_hot_functions_rank(ProfHotFunctions *hot, const ProfNode *scope, ProfNodeFilter is_wanted,
                             void *data);
void prof_hot_functions_clear(ProfHotFunctions *hot);
