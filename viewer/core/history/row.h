/* A row of the timeline: events in the order in which they ended, in chunks. Each chunk sums up
 * its events, so that a view of millions need not touch them. */
#pragma once

#include "segment/layout.h"

#include <glib.h>

#define PROF_CHUNK_EVENTS 1024

/* Nanoseconds since the first run began. */
typedef int64_t ProfMoment;

/* Nothing is later or longer, so that sums of a few cannot overflow. It is 36 years. */
#define PROF_LAST_MOMENT (INT64_C(1) << 60)

typedef struct {
    ProfMoment end;
    union {
        int64_t ns;
        double value; /* in a counter's row */
    };
    uint32_t series;
    uint32_t extra; /* 1 + where its note or ProfCommandExtra is in the chunk's extras, or 0 */
} ProfRowEvent;

typedef struct {
    int64_t queue_wait;
    ProfRef enqueued_in;
} ProfCommandExtra;

typedef enum {
    PROF_ROW_ZONES,
    PROF_ROW_SPANS,
    PROF_ROW_COUNTER,
    PROF_ROW_COMMANDS,
    PROF_ROW_BUSY, /* when any queue of the device was at work */
    PROF_ROW_ITERATIONS,
} ProfRowKind;

typedef struct ProfLane ProfLane;

typedef struct {
    ProfRowKind kind;
    ProfLane *lane;
    guint group;      /* which of the lane's queues or counters */
    guint level;      /* the depth of zones; for others, how many overlap above it */
    const char *name; /* a counter's */
    GPtrArray *chunks;
    struct ProfChunk *open_chunk; /* the last, while it has room */
    ProfMoment last_end;
} ProfRow;

typedef struct ProfChunk {
    ProfRow *row;
    ProfMoment aged_from; /* its place in the history's order of age: `last_end`, as it once was */
    size_t bytes;         /* as the history last counted them */
    ProfMoment earliest, last_end;
    double least, most; /* of the durations or values */
    int64_t sum;        /* of the durations, in a row of busy times */
    guint longest_series;
    guint count, room;
    ProfRowEvent *events;
    GByteArray *extras; /* or NULL */

    /* Whether any of the first `searched` events matches the search with that stamp. */
    guint search_stamp, searched;
    gboolean has_match;
} ProfChunk;

/* A place in a row. Past the last event, `chunk` is the number of chunks. */
typedef struct {
    const ProfRow *row;
    guint chunk, index;
} ProfCursor;

ProfRow *prof_row_new(ProfRowKind kind, ProfLane *lane, guint group, guint level);
void prof_row_free(ProfRow *row);

/* It is in no row's list. A full chunk never changes, so others may hold it too. */
ProfChunk *prof_chunk_new(ProfRow *row, guint room);
ProfChunk *prof_chunk_share(ProfChunk *chunk);
void prof_chunk_unref(gpointer chunk);

/* Makes room for one more event, and returns the chunk that has it. */
ProfChunk *prof_row_grow(ProfRow *row);
void prof_row_remove(ProfRow *row, ProfChunk *chunk);

/* Returns what an event's `extra` should be. */
uint32_t prof_chunk_add_extra(ProfChunk *chunk, const void *bytes, size_t size);
size_t prof_chunk_measure(const ProfChunk *chunk);

static inline ProfMoment prof_event_begin(const ProfRow *row, const ProfRowEvent *event)
{
    return row->kind == PROF_ROW_COUNTER ? event->end : event->end - event->ns;
}

/* Its duration, or a counter's value. */
static inline double prof_event_amount(const ProfRow *row, const ProfRowEvent *event)
{
    return row->kind == PROF_ROW_COUNTER ? event->value : (double)event->ns;
}

/* The open chunk must have room. An event that ended before the last is moved up to it. It is made
 * in place: to copy one that was just put together stalls the processor. */
static inline ProfRowEvent *prof_row_append(ProfRow *row, ProfMoment end, int64_t ns_or_value,
                                            uint32_t series)
{
    ProfChunk *chunk = row->open_chunk;
    ProfRowEvent *event = &chunk->events[chunk->count++];
    __builtin_prefetch((char *)event + 512, 1);
    end = chunk->last_end = row->last_end = MAX(end, row->last_end);
    *event = (ProfRowEvent){.end = end, .ns = ns_or_value, .series = series};
    if (prof_event_begin(row, event) < chunk->earliest)
        chunk->earliest = prof_event_begin(row, event);
    double amount = prof_event_amount(row, event);
    if (amount < chunk->least)
        chunk->least = amount;
    if (amount > chunk->most) {
        chunk->most = amount;
        chunk->longest_series = series;
    }
    if (chunk->count == chunk->room)
        row->open_chunk = NULL;
    return event;
}

/* At the first event that ended after `moment`. */
ProfCursor prof_row_seek(const ProfRow *row, ProfMoment moment);

/* The same, from where the cursor is. It never goes back. */
void prof_cursor_skip_to(ProfCursor *cursor, ProfMoment moment);

/* These two are NULL past the last event. */
static inline ProfChunk *prof_cursor_chunk(const ProfCursor *cursor)
{
    const GPtrArray *chunks = cursor->row->chunks;
    return cursor->chunk < chunks->len ? chunks->pdata[cursor->chunk] : NULL;
}

static inline const ProfRowEvent *prof_cursor_event(const ProfCursor *cursor)
{
    const ProfChunk *chunk = prof_cursor_chunk(cursor);
    return chunk ? &chunk->events[cursor->index] : NULL;
}

static inline void prof_cursor_next_chunk(ProfCursor *cursor)
{
    cursor->chunk++;
    cursor->index = 0;
}

static inline void prof_cursor_next(ProfCursor *cursor)
{
    if (++cursor->index == prof_cursor_chunk(cursor)->count)
        prof_cursor_next_chunk(cursor);
}

/* False if it was at the first event. */
gboolean prof_cursor_back(ProfCursor *cursor);

/* The first is NULL, and the second zeroes, if the event has none. */
const char *prof_chunk_note(const ProfChunk *chunk, const ProfRowEvent *event);
ProfCommandExtra prof_chunk_command(const ProfChunk *chunk, const ProfRowEvent *event);
