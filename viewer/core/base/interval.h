/* Points and intervals in the time of a session. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Nanoseconds since the first run began. */
typedef int64_t ProfTimestamp;

/* The limit on timestamps and durations, so that sums of a few cannot overflow. It is 36 years. */
#define PROF_MAX_TIMESTAMP (INT64_C(1) << 60)

typedef struct {
    ProfTimestamp from, to;
} ProfInterval;

#define PROF_NO_INTERVAL ((ProfInterval){G_MAXINT64, G_MININT64})
#define PROF_ALL_TIME ((ProfInterval){-2 * PROF_MAX_TIMESTAMP, 2 * PROF_MAX_TIMESTAMP})

static inline gboolean prof_interval_touches(ProfInterval interval, ProfTimestamp from,
                                             ProfTimestamp to)
{
    return from <= interval.to && to >= interval.from;
}

static inline ProfTimestamp prof_timestamp_clamp(__int128 ns)
{
    return (ProfTimestamp)CLAMP(ns, -PROF_MAX_TIMESTAMP, PROF_MAX_TIMESTAMP);
}
