/* Estimates a lower bound on how much of a zone's time is libprof's own work. */
#pragma once

#include "snapshot/model/self-time.h"

/* Charges `merged` with the overhead of `zone`, which is in one run's track. `inner` is the
 * overhead that the zone's children add to the zone. `*outer` grows by what the zone and its
 * children add to each enclosing zone. False if memory ran out. */
bool prof_overhead_charge(ProfNode *merged, const ProfNode *zone, double inner, double *outer);

typedef enum {
    PROF_OVERHEAD_MINOR,     /* or unknown */
    PROF_OVERHEAD_TOO_SHORT, /* overhead is at least half of the median call, or of the total */
    PROF_OVERHEAD_FROM_INNER_ZONES, /* at least half of the total, mainly through the zones inside
                                     */
} ProfOverheadVerdict;

ProfOverheadVerdict prof_overhead_judge(const ProfNode *node);
