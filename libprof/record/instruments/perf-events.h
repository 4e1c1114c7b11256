/* The kernel's counters, through perf_event_open(). Each thread opens its own on first use. */
#pragma once

#include "record/tracks/track.h"

#define PROF_MAX_PERF_EVENTS 8

typedef struct {
    unsigned number; /* its index among a thread's descriptors, below PROF_MAX_PERF_EVENTS */
    uint32_t type;
    uint64_t config;
} ProfPerfEvent;

typedef struct {
    uint64_t value;
    uint64_t gaps; /* changes whenever something went uncounted */
} ProfInstrumentValue;

/* Returns 0 if the calling thread could open the event, or -errno. */
int prof_perf_event_probe(const ProfPerfEvent *event);

/* Reads the event for the calling thread, whose track is `track`. */
bool prof_perf_event_read(ProfTrack *track, const ProfPerfEvent *event,
                          ProfInstrumentValue *result);

void prof_perf_events_close(ProfTrack *track);

/* Closes the descriptors of all the parent's threads. The parent's segment must still be mapped. */
void prof_perf_events_after_fork_in_child(void);
