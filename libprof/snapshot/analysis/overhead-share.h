/* How much of a zone's time is libprof's own work, at least. */
#pragma once

#include "snapshot/model/tree.h"

/* Charges `merged` for `zone`, which is in one run's track. `inner` is the sum of what this
 * returned for its children. Returns the ns that it and they add to each zone around them. */
double prof_overhead_charge(ProfNode *merged, const ProfNode *zone, double inner);

static inline void prof_overhead_add(ProfNode *node, const ProfNode *from)
{
    node->own_overhead += from->own_overhead;
    node->inner_overhead += from->inner_overhead;
}

typedef enum {
    PROF_OVERHEAD_MINOR,     /* or unknown */
    PROF_OVERHEAD_TOO_SHORT, /* it is half of the median call, or of the total */
    PROF_OVERHEAD_CROWDED,   /* it is half of the total, mainly through the zones inside */
} ProfOverheadVerdict;

ProfOverheadVerdict prof_overhead_judge(const ProfNode *node);
