/* Converts between the clock of records, CLOCK_MONOTONIC_RAW, and those of segments. */
#pragma once

#include "segment/layout.h"

typedef struct {
    uint64_t raw, ticks;
} ProfClockPair;

/* By ProfTickSource. */
typedef struct {
    ProfClockPair first[2], latest[2];
} ProfClockMap;

/* It starts as zeroes. The nearer a moment is to the last update, the better it converts. */
void prof_clock_map_update(ProfClockMap *map);

uint64_t prof_clock_map_to_ticks(const ProfClockMap *map, uint32_t tick_source, uint64_t raw);
uint64_t prof_clock_map_to_raw(const ProfClockMap *map, uint32_t tick_source, uint64_t ticks);
