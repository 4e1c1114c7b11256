/* Sets a tree against a baseline. Series match by their path. */
#pragma once

#include "snapshot/model/tree.h"

typedef struct {
    unsigned added, gone; /* series that have calls in only one of them */
} ProfDifference;

/* Gives each node its `baseline`. In another run, the program or the device may have another name:
 * so the first thread, and the first device, match each other if neither has a namesake. */
ProfDifference prof_compare_trees(ProfTree *tree, const ProfTree *baseline, bool is_another_run);
