/* A device's track, for the files that write to it. */
#pragma once

#include "record/tracks/track.h"

#include <pthread.h>

#define PROF_MAX_COMMAND_METRICS 8

struct ProfDeviceTrack {
    ProfTrack *track;
    ProfRef metrics[PROF_MAX_COMMAND_METRICS];
    ProfSegNode *usage[PROF_USAGE_COUNT];

    /* Covers the ring and the adding of nodes, since memory is counted on any thread. It is never
     * held across a call to the driver. An error-checking mutex, so that exit handlers that run
     * from a signal handler do not deadlock. */
    pthread_mutex_t lock;
};
