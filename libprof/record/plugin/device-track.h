/* A device's track, for the files that write to it. */
#pragma once

#include "record/tracks/track.h"

#include <pthread.h>

#define PROF_MAX_COMMAND_METRICS 8

struct ProfDeviceTrack {
    ProfTrack *track;
    ProfRef metrics[PROF_MAX_COMMAND_METRICS];
    ProfSegNode *usage[PROF_USAGE_COUNT];

    /* The nodes that the last command and the last tally went to, which the next often does too. */
    ProfRef last_zone;
    ProfSegNode *last_series[PROF_MAX_COMMAND_METRICS], *last_tally;
    uint64_t plot_again_at; /* the ring's head when the live bytes are next repeated */

    /* Covers the ring and the adding of nodes, since memory is counted on any thread. It is never
     * held across a call to the driver. An error-checking mutex, so that exit handlers that run
     * from a signal handler do not deadlock. */
    pthread_mutex_t lock;
};

/* Puts the device's live bytes in its ring. Needs its lock. */
void prof_device_plot_memory(struct ProfDeviceTrack *device, uint64_t now);
