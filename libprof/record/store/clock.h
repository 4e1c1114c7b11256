/* The run's clock. It counts ticks, of the processor's counter if the kernel trusts that, and
 * measures their rate against CLOCK_MONOTONIC. The rate lives in the segment's header. */
#pragma once

#include "base/atomics.h"
#include "record/store/arena.h"
#include "segment/ticks.h"

/* Picks the source and takes the first pair of readings. The work of creating the segment then
 * serves as the first interval, so calibration needs no sleep. */
void prof_clock_choose(void);

/* Fills in the header's clock. */
void prof_clock_start(void);

/* Improves the rate, if enough time has gone by. Called on rare paths; it never waits. */
void prof_clock_refine(uint64_t now);

/* The time until `now` from `began`, or from the last reset or the start of the run if that is
 * later. */
uint64_t prof_clock_ns_since(uint64_t began, uint64_t now);

static inline bool prof_clock_is_counter(void)
{
    return prof_header()->tick_source == PROF_TICKS_COUNTER;
}

static inline uint64_t prof_clock_now(void)
{
    return prof_read_ticks(prof_header()->tick_source);
}

static inline uint64_t prof_clock_rate(void)
{
    return prof_load(prof_header()->tick_rate);
}
