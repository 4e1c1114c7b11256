/* Times one round of a shape. */
#pragma once

#include "segment/ticks.h"
#include "shapes.h"

#define ZONES_PER_ROUND 100000

/* The thread's CPU time for each zone, in ns. */
static inline double time_round(ShapeFunc shape)
{
    shape(ZONES_PER_ROUND / 4);
    uint64_t start = prof_read_clock(CLOCK_THREAD_CPUTIME_ID);
    long zones = shape(ZONES_PER_ROUND);
    return (double)(prof_read_clock(CLOCK_THREAD_CPUTIME_ID) - start) / (double)zones;
}
