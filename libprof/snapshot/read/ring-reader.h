/* Reads a track's ring, the circular buffer of its newest events. The writer never knows of a
 * reader. */
#pragma once

#include "snapshot/read/segment-view.h"

typedef struct {
    ProfRef node;
    ProfDirection direction; /* for device commands only */
    uint64_t begin_ticks;    /* for a span, when it was recorded */
    uint64_t ns;
    uint64_t queue_wait; /* from here to `bytes`, for device commands only */
    uint32_t queue_tag;
    ProfRef enqueued_in, site;
    bool has_bytes;
    uint64_t bytes;
    double value;     /* for counters and a device's memory only */
    const char *note; /* (nullable) points into the ProfRingCopy; not checked to be UTF-8 */
} ProfEvent;

#define PROF_RING_READ_SLOTS 256

/* Whole events, oldest first, in the slots from `at` to `end`. */
typedef struct {
    size_t at, end;
    ProfSegSlot slots[PROF_RING_READ_SLOTS];
} ProfRingCopy;

/* Starts as zeroes, at the run's first event. */
typedef struct {
    uint64_t tail; /* the next slot to read */
    uint64_t delivered;
    uint64_t missed;        /* events overwritten before they were read; updated when caught up */
    uint64_t skipped_slots; /* slots overwritten before they were read; always up to date */
    bool caught_up;         /* with what had been written when the last read began */
} ProfRingReader;

/* Copies as many of the reader's next events as fit in `copy`. */
void prof_ring_read_from(ProfRingReader *reader, ProfSegmentView *view, const ProfSegRing *ring,
                         ProfRingCopy *copy);

static inline void prof_ring_read(ProfRingReader *reader, ProfSegmentView *view,
                                  const ProfSegTrack *track, ProfRingCopy *copy)
{
    prof_ring_read_from(reader, view, &track->ring, copy);
}

/* Most events are a single short slot, whose tag is the event's node. */
static inline bool prof_slot_is_short(const ProfSegSlot *slot)
{
    return (slot->tag & PROF_SLOT_TYPE_MASK) == PROF_SLOT_SHORT;
}

/* The slow path of prof_ring_next_event(). */
bool prof_ring_next_event_long(ProfRingCopy *copy, ProfEvent *event);

/* Takes the next event out of a copy. False if there is none. */
static inline bool prof_ring_next_event(ProfRingCopy *copy, ProfEvent *event)
{
    const ProfSegSlot *slot = &copy->slots[copy->at];
    if (copy->at == copy->end || !prof_slot_is_short(slot))
        return prof_ring_next_event_long(copy, event);
    *event = (ProfEvent){.node = slot->tag, .begin_ticks = slot->value, .ns = slot->ns};
    copy->at++;
    return true;
}

/* Gets the events in the last `slots` slots, at most PROF_RING_BATCH_SLOTS; oldest first, and
 * without their notes. Returns how many. */
size_t prof_ring_read_newest(ProfSegmentView *view, const ProfSegTrack *track, ProfEvent *events,
                             size_t slots);
