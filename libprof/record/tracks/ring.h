/* The writing end of a track's ring. It overwrites the oldest events and never looks at readers. */
#pragma once

#include "base/atomics.h"
#include "segment/layout.h"

/* Where the writer is in the ring. The hot path may write a batch of slots, all in one section,
 * before it must take the slow path. Each prof_ring_put() starts a new batch.
 *
 * `batch_end` has the header's epoch added, which each reset or iteration raises by more than a
 * batch. So the hot path's one check for room also finds out about those. */
typedef struct {
    /* Where slot number 0 would be, if the current section reached back that far. */
    uintptr_t origin;
    uint64_t batch_start, batch_end, section_end; /* slot numbers */
    uint64_t epoch;                               /* the header's, when the track last caught up */
} ProfRingCursor;

#define PROF_EPOCH_STEP (2 * PROF_RING_BATCH_SLOTS)

/* For a new run. */
void prof_rings_reset(void);

static inline ProfSegSlot *prof_ring_slot(const ProfRingCursor *cursor, uint64_t number)
{
    return (ProfSegSlot *)(cursor->origin + number * sizeof(ProfSegSlot));
}

static inline void prof_ring_fill(ProfSegSlot *slot, ProfSegSlot content)
{
    prof_store(slot->value, content.value);
    prof_store(slot->tag, content.tag);
    prof_store(slot->ns, content.ns);
}

/* The hot path's write. `head` is the ring's, and inside the batch. */
static inline void prof_ring_put_short(ProfSegRing *ring, const ProfRingCursor *cursor,
                                       uint64_t head, ProfSegSlot content)
{
    prof_fence_before_overwrite();
    prof_ring_fill(prof_ring_slot(cursor, head), content);
    prof_publish(ring->head, head + 1);
}

/* Writes one event of any length. */
void prof_ring_put(ProfSegRing *ring, ProfRingCursor *cursor, const ProfSegSlot *slots,
                   size_t count);
