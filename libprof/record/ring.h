/* The writing end of a track's ring. It overwrites the oldest events and never looks at readers. */
#pragma once

#include "segment/atomics.h"
#include "segment/layout.h"

typedef struct {
    uintptr_t origin; /* where slot number 0 would be, if the current chunk reached back that far */
    uint64_t limit;   /* the first slot number past the current chunk */
} ProfRingCursor;

/* For a new run. */
void prof_rings_reset(void);

static inline void prof_ring_fill(const ProfRingCursor *cursor, uint64_t number, uint64_t value,
                                  uint64_t tag)
{
    ProfSegSlot *slot = (ProfSegSlot *)(cursor->origin + number * sizeof *slot);
    prof_store(slot->value, value);
    prof_store(slot->tag, tag);
}

/* The hot path's write. It needs ring->head < cursor->limit, and `ns` to fit 32 bits. */
static inline void prof_ring_put_short(ProfSegRing *ring, const ProfRingCursor *cursor,
                                       ProfRef node, uint64_t begin, uint64_t ns)
{
    uint64_t head = ring->head;
    prof_fence_before_overwrite();
    prof_ring_fill(cursor, head, begin, ns << 32 | node | PROF_SLOT_SHORT);
    prof_publish(ring->head, head + 1);
}

void prof_ring_put_call(ProfSegRing *ring, ProfRingCursor *cursor, ProfRef node, uint64_t begin,
                        uint64_t ns);
void prof_ring_put_command(ProfSegRing *ring, ProfRingCursor *cursor, ProfRef node, uint64_t begin,
                           uint64_t ns, uint64_t queue_wait);
