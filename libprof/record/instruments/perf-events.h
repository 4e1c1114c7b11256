/* The kernel's counters, through perf_event_open(). Each thread opens its own on first use. */
#pragma once

#include "record/tracks/track.h"

#define PROF_MAX_PERF_EVENTS 8

typedef struct {
    unsigned number; /* ours, below PROF_MAX_PERF_EVENTS */
    uint32_t type;
    uint64_t config;
} ProfPerfEvent;

typedef struct {
    uint64_t value;
    uint64_t gaps; /* it changes whenever something went uncounted */
} ProfInstrumentValue;

/* Returns 0 if the calling thread could open it, or -errno. */
int prof_perf_event_probe(const ProfPerfEvent *event);

/* For the calling thread, which holds `track`. */
bool prof_perf_event_read(ProfTrack *track, const ProfPerfEvent *event,
                          ProfInstrumentValue *result);

void prof_perf_events_close(ProfTrack *track);

/* Closes those of all the parent's threads, while its segment is still mapped. */
void prof_perf_events_after_fork_in_child(void);
