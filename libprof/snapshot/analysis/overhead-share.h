/* How much of a zone's time is libprof's own work, at least. */
#pragma once

#include "snapshot/model/self-time.h"

/* Charges `merged` with the overhead of `zone`, which is in one run's track. `inner` is what the
 * zone's children add to it. Adds to `*outer` what the zone and they add to each zone around them.
 * False if memory ran out. */
bool prof_overhead_charge(ProfNode *merged, const ProfNode *zone, double inner, double *outer);

typedef enum {
    PROF_OVERHEAD_MINOR,     /* or unknown */
    PROF_OVERHEAD_TOO_SHORT, /* it is half of the median call, or of the total */
    PROF_OVERHEAD_CROWDED,   /* it is half of the total, mainly through the zones inside */
} ProfOverheadVerdict;

ProfOverheadVerdict prof_overhead_judge(const ProfNode *node);
