/* The reading end of a track's ring. The writer never knows of it. */
#pragma once

#include "snapshot/segment-view.h"

typedef struct {
    ProfRef node;
    uint64_t begin_ticks; /* for a span, when it was recorded */
    uint64_t ns;
    uint64_t queue_wait; /* these three are for device commands only */
    uint32_t queue_tag;
    ProfRef enqueued_in;
    double value;     /* counters only */
    const char *note; /* or NULL; not checked to be UTF-8. It lasts until the next read */
} ProfEvent;

#define PROF_RING_READ_SLOTS 256

typedef struct {
    char bytes[PROF_RING_READ_SLOTS * PROF_SLOT_TEXT_BYTES];
} ProfEventNotes;

/* Starts as zeroes, at the run's first event. */
typedef struct {
    uint64_t tail; /* the next slot to read */
    uint64_t delivered;
    uint64_t missed; /* overwritten before they were read; brought up to date when caught up */
    uint64_t skipped_slots; /* the same in slots, and always up to date */
    bool caught_up;         /* with what had been written when the last read began */
    ProfEventNotes *notes;  /* where the events' notes go; with NULL they are left out */
} ProfRingReader;

/* Reads the next events, oldest first. `room` is at least PROF_RING_MAX_EVENT_SLOTS. */
size_t prof_ring_read(ProfRingReader *reader, ProfSegmentView *view, const ProfSegTrack *track,
                      ProfEvent *events, size_t room);

/* The events in the last `slots` slots, at most PROF_RING_BATCH_SLOTS; oldest first. */
size_t prof_ring_read_newest(ProfSegmentView *view, const ProfSegTrack *track, ProfEvent *events,
                             size_t slots);
