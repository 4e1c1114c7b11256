/* Matches the nodes of a tree with those of a baseline tree, by their paths. */
#pragma once

#include "snapshot/model/tree.h"

typedef struct {
    unsigned added, gone; /* nodes that have calls only in the tree, or only in the baseline */
} ProfDifference;

/* Sets each node's baseline: see prof_node_baseline(). In another run, the program or the device
 * may have another name. So if `is_another_run`, the trees' first threads match each other, as do
 * their first devices, if neither has a match by name. */
ProfDifference prof_compare_trees(ProfTree *tree, const ProfTree *baseline, bool is_another_run);
