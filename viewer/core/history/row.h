/* A row of the timeline: events in the order in which they ended, in blocks. Each block sums up
 * its events, so that a view of millions need not touch them. */
#pragma once

#include "core/base/interval.h"
#include "segment/samples.h"

#include <glib.h>

#define PROF_BLOCK_EVENTS 1024

typedef struct {
    ProfTimestamp end;
    union {
        int64_t ns;
        double value; /* in a counter's row */
    };
    uint32_t series; /* in a row of waits, a ProfThreadState */
    uint32_t extra;  /* 1 + where its note or ProfCommandExtra is in the block's extras, or 0 */
} ProfRowEvent;

typedef struct {
    int64_t queue_wait;
    ProfRef enqueued_in, site; /* nodes of its run, or 0 */
    uint64_t bytes : 60;
    uint64_t has_bytes : 1;
    uint64_t direction : 3; /* a ProfDirection */
} ProfCommandExtra;

static_assert(sizeof(ProfCommandExtra) == 24 && PROF_MAX_VALUE >> 60 == 1, "one for each command");

typedef enum {
    PROF_ROW_ZONES,
    PROF_ROW_SPANS,
    PROF_ROW_COUNTER,
    PROF_ROW_COMMANDS,
    PROF_ROW_BUSY, /* when any queue of the device was at work */
    PROF_ROW_ITERATIONS,
    PROF_ROW_WAITS, /* when the thread did not run; they never overlap */
} ProfRowKind;

typedef struct ProfLane ProfLane;

typedef struct {
    ProfRowKind kind;
    ProfLane *lane;
    guint group;       /* which of the lane's queues or counters */
    guint level;       /* the depth of zones; for others, how many overlap above it */
    const char *name;  /* a counter's */
    GPtrArray *blocks; /* (element-type ProfEventBlock) */
    struct ProfEventBlock *open_block; /* (nullable) the last block, while it has room */
    ProfTimestamp last_end;
} ProfRow;

#define PROF_BLOCK_LARGEST 4

typedef struct {
    uint32_t series;
    float ns;
} ProfSeriesTotal;

typedef struct ProfEventBlock {
    ProfRow *row;
    /* Its key in the history's `by_age`: what `last_end` was when the block was inserted there. */
    ProfTimestamp age_key;
    size_t bytes; /* as the history last counted them */
    ProfTimestamp earliest, last_end;
    double least, most; /* of the durations or values */
    int64_t sum;        /* of the durations, in a row of busy times; or of the time blocked */
    int64_t runnable_sum;
    guint longest_series;
    guint count, room;
    ProfRowEvent *events;
    GByteArray *extras; /* (nullable) */

    /* Whether any of the first `searched` events matches the search with that stamp. */
    guint search_stamp, searched;
    gboolean has_match;

    /* Of the first `totalled` events: their time, and the series with the most of it. */
    guint totalled;
    float total_ns;
    ProfSeriesTotal largest[PROF_BLOCK_LARGEST];
} ProfEventBlock;

/* A place in a row. Past the last event, `block` is the number of blocks. */
typedef struct {
    const ProfRow *row;
    guint block, index;
} ProfCursor;

ProfRow *prof_row_new(ProfRowKind kind, ProfLane *lane, guint group, guint level);
void prof_row_free(ProfRow *row);

/* The new block is not added to `row->blocks`. */
ProfEventBlock *prof_block_new(ProfRow *row, guint room);
/* A full block never changes, so it is shared. Any other is copied. */
ProfEventBlock *prof_block_ref_or_copy(ProfEventBlock *block);
void prof_block_unref(gpointer block);

/* Makes room for one more event, and returns the block that has it. */
ProfEventBlock *prof_row_grow(ProfRow *row);
void prof_row_remove(ProfRow *row, ProfEventBlock *block);

/* Returns what an event's `extra` should be. */
uint32_t prof_block_add_extra(ProfEventBlock *block, const void *bytes, size_t size);
size_t prof_block_measure(const ProfEventBlock *block);

/* Whether its events belong to series. */
static inline gboolean prof_row_has_calls(const ProfRow *row)
{
    return row->kind != PROF_ROW_BUSY && row->kind != PROF_ROW_WAITS;
}

static inline ProfThreadState prof_wait_state(const ProfRowEvent *wait)
{
    return (ProfThreadState)wait->series;
}

static inline ProfTimestamp prof_event_begin(const ProfRow *row, const ProfRowEvent *event)
{
    return row->kind == PROF_ROW_COUNTER ? event->end : event->end - event->ns;
}

/* The event's duration, or a counter's value. */
static inline double prof_event_amount(const ProfRow *row, const ProfRowEvent *event)
{
    return row->kind == PROF_ROW_COUNTER ? event->value : (double)event->ns;
}

/* For an event in the row of a device's memory. */
static inline uint64_t prof_event_bytes(const ProfRowEvent *event)
{
    return (uint64_t)CLAMP(event->value, 0, (double)PROF_MAX_VALUE);
}

/* The open block must have room. An event that ended before the row's last is moved up to the same
 * end. The event is built in place: copying one that was just put together stalls the processor.
 * `kind` is the row's, and saves work where it is a constant. */
static inline ProfRowEvent *prof_row_append(ProfRow *row, ProfRowKind kind, ProfTimestamp end,
                                            int64_t ns_or_value, uint32_t series)
{
    ProfEventBlock *block = row->open_block;
    ProfRowEvent *event = &block->events[block->count++];
    __builtin_prefetch((char *)event + 512, 1);
    end = block->last_end = row->last_end = MAX(end, row->last_end);
    *event = (ProfRowEvent){.end = end, .ns = ns_or_value, .series = series};
    ProfTimestamp begin = kind == PROF_ROW_COUNTER ? end : end - ns_or_value;
    if (G_UNLIKELY(begin < block->earliest))
        block->earliest = begin;
    double amount = kind == PROF_ROW_COUNTER ? event->value : (double)ns_or_value;
    if (G_UNLIKELY(amount < block->least))
        block->least = amount;
    if (G_UNLIKELY(amount > block->most)) {
        block->most = amount;
        block->longest_series = series;
    }
    if (G_UNLIKELY(block->count == block->room))
        row->open_block = NULL;
    return event;
}

/* A cursor at the first event that ended after `timestamp`. */
ProfCursor prof_row_seek(const ProfRow *row, ProfTimestamp timestamp);

/* Moves the cursor on to the first event that ended after `timestamp`. It never goes back. */
void prof_cursor_skip_to(ProfCursor *cursor, ProfTimestamp timestamp);

/* These two are NULL past the last event. */
static inline ProfEventBlock *prof_cursor_block(const ProfCursor *cursor)
{
    const GPtrArray *blocks = cursor->row->blocks;
    return cursor->block < blocks->len ? blocks->pdata[cursor->block] : NULL;
}

static inline const ProfRowEvent *prof_cursor_event(const ProfCursor *cursor)
{
    const ProfEventBlock *block = prof_cursor_block(cursor);
    return block ? &block->events[cursor->index] : NULL;
}

static inline void prof_cursor_next_block(ProfCursor *cursor)
{
    cursor->block++;
    cursor->index = 0;
}

static inline void prof_cursor_next(ProfCursor *cursor)
{
    if (++cursor->index == prof_cursor_block(cursor)->count)
        prof_cursor_next_block(cursor);
}

/* Moves to the previous event. FALSE if the cursor was at the first. */
gboolean prof_cursor_back(ProfCursor *cursor);

/* These two return NULL, or zeroes, if the event has no such extra. */
const char *prof_block_note(const ProfEventBlock *block, const ProfRowEvent *event);
ProfCommandExtra prof_block_command(const ProfEventBlock *block, const ProfRowEvent *event);
