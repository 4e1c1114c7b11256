/* Moves the waits that a run's sampler publishes into a history, and notes in which intervals none
 * are missing. */
#pragma once

#include "core/live/event-decoder.h"

/* Starts as zeroes. */
typedef struct {
    gboolean is_sampled;
    uint32_t generation;
    uint64_t taken;        /* of the sampler's `waits_ever` */
    ProfTimestamp from;    /* no wait that ended later has been missed */
    uint64_t fingerprint;  /* of the last publication */
    ProfTimestamp seen_at; /* when that was first seen */
} ProfWaitDrain;

/* `is_last` says that the sampler has had the time to publish all of a run that has ended. Returns
 * whether anything was new. It locks the history. */
gboolean prof_wait_drain_read(ProfWaitDrain *drain, ProfEventDecoder *decoder, gboolean is_last);
