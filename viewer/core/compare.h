/* Sets a tree against a baseline. Series match by their path. */
#pragma once

#include "snapshot/tree.h"

typedef struct {
    unsigned added, gone; /* series that have calls in only one of them */
} ProfDifference;

/* Gives each node its `baseline`. A track with no namesake, such as the main thread of a renamed
 * program, takes the first of its kind that is left over. */
ProfDifference prof_compare_trees(ProfTree *tree, const ProfTree *baseline);
