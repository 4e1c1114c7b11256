/* Moves the waits that a run's sampler publishes into a history, and notes in which intervals none
 * are missing. */
#pragma once

#include "core/live/event-decoder.h"

/* Starts as zeroes. */
typedef struct {
    gboolean is_sampled;
    uint32_t generation;
    uint64_t taken;          /* of the sampler's `waits_ever` */
    ProfTimestamp from;      /* no wait that ended later has been missed */
    uint64_t fingerprint;    /* of the last publication */
    ProfTimestamp seen_at;   /* when that was first seen */
    ProfTimestamp paused_at; /* when the run was last seen paused, or 0 */
    gboolean was_left;       /* the sampler stopped before the run did */
    gint64 ended_at;         /* when finishing began, in monotonic µs */
} ProfWaitDrain;

/* Returns whether anything was new. It locks the history. */
gboolean prof_wait_drain_read(ProfWaitDrain *drain, ProfEventDecoder *decoder);

/* The same, for a run that has ended. Returns FALSE while its sampler may still publish. */
gboolean prof_wait_drain_finish(ProfWaitDrain *drain, ProfEventDecoder *decoder);

/* A sampler leaves out the waits of a paused run. */
static inline void prof_wait_drain_note_pause(ProfWaitDrain *drain, ProfTimestamp now)
{
    drain->paused_at = now;
}
