/* Matches the nodes of a tree with those of a baseline tree, by their paths. */
#pragma once

#include "snapshot/model/tree.h"

typedef struct {
    unsigned added, gone; /* nodes that have calls only in the tree, or only in the baseline */
    unsigned moved;       /* not counting those that only moved along with their parent */
} ProfDifference;

/* Sets each node's baseline: see prof_node_baseline(). In another run, the program or the device
 * may have another name. So if `is_another_run`, the trees' first threads match each other, as do
 * their first devices, if neither has a match by name. */
ProfDifference prof_compare_trees(ProfTree *tree, const ProfTree *baseline, bool is_another_run);

/* For trees by path, after prof_compare_trees() has returned `difference`: gives a baseline to the
 * nodes that have other parents in their track now, and updates `difference`. */
void prof_compare_moved(ProfTree *tree, ProfDifference *difference);

/* Whether the node's baseline has another parent than the node has. */
bool prof_node_has_moved(const ProfNode *node);
