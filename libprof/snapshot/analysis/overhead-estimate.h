/* Estimates how much of each zone's self time is libprof's own work.
 *
 * A run measures only the least that a call costs. Under libprof-auto the real cost is about twice
 * that, with the hooks and cache misses. But there many functions do next to nothing, and so their
 * self times show it. */
#pragma once

#include "snapshot/model/tree.h"

/* What to multiply the least costs by: for a zone's own calls, and for its children's. */
typedef struct {
    double own, children;
} ProfOverheadFactors;

/* Both are 1 unless the tree, which is not folded, has many short functions. */
ProfOverheadFactors prof_overhead_estimate_factors(const ProfTree *by_path);

double prof_overhead_estimate_in_self(const ProfNode *node, ProfOverheadFactors factors);
