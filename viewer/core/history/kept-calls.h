/* One series' latest and slowest calls, which outlast the events in the timeline's rows. */
#pragma once

#include "core/history/row.h"

#define PROF_LATEST_CALLS 16
#define PROF_SLOWEST_CALLS 8
#define PROF_KEPT_CALLS (PROF_LATEST_CALLS + PROF_SLOWEST_CALLS)

/* A call wherever it is stored. It owns nothing. */
typedef struct {
    ProfRow *row; /* NULL if there is no call */
    ProfRowEvent event;
    const char *extra; /* (nullable) its note or its ProfCommandExtra */
} ProfStoredCall;

typedef struct {
    ProfTimestamp end; /* G_MININT64 while the slot is empty */
    int64_t ns;        /* or the bits of a counter's value */
} ProfKeptSlot;

/* For a call with a note, or in a series whose calls go in several rows. */
typedef struct {
    ProfRow *row;
    char *extra;
    size_t extra_size;
} ProfKeptExtra;

typedef struct {
    ProfKeptSlot *slots;   /* the latest calls, then the slowest; NULL if none are kept */
    ProfKeptExtra *extras; /* one for each slot; NULL until a call needs it */
    int64_t slow_from;     /* a call must take longer to be among the slowest */
    uint32_t count;        /* of the calls added; it may wrap */
} ProfKeptCalls;

/* The states before the first call, and after the history has found no room to keep the calls. */
#define PROF_KEPT_CALLS_EMPTY ((ProfKeptCalls){.slow_from = -1})
#define PROF_KEPT_CALLS_REFUSED ((ProfKeptCalls){.slow_from = G_MAXINT64})

static inline gboolean prof_kept_calls_are_refused(const ProfKeptCalls *kept)
{
    return kept->slow_from == G_MAXINT64;
}

/* Leaves `kept` empty. Returns how many bytes were freed. */
size_t prof_kept_calls_clear(ProfKeptCalls *kept);

/* In the next two, `usual_row` (nullable) is the row of all the series' calls, if they go in only
 * one. */

/* Returns the change in the memory that `kept` uses, in bytes. */
gssize prof_kept_calls_add(ProfKeptCalls *kept, const ProfRow *usual_row, ProfStoredCall call,
                           size_t extra_size);

/* The call in a slot. `kept->slots` must not be NULL. */
ProfStoredCall prof_kept_calls_get(const ProfKeptCalls *kept, ProfRow *usual_row, guint slot);

/* The quick way to add a call with no note to a series with a usual row. FALSE if the call needs
 * prof_kept_calls_add(), as a slow call does, or the first. */
static inline gboolean prof_kept_calls_add_plain(ProfKeptCalls *kept, ProfTimestamp end, int64_t ns)
{
    guint oldest = kept->count % PROF_LATEST_CALLS;
    if (G_UNLIKELY(ns > kept->slow_from) ||
        (G_UNLIKELY(kept->extras) && kept->extras[oldest].extra))
        return FALSE;
    if (G_LIKELY(kept->slots))
        kept->slots[oldest] = (ProfKeptSlot){end, ns};
    kept->count++;
    return TRUE;
}
