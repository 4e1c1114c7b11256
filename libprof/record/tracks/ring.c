#include "record/tracks/ring.h"

#include "record/store/arena.h"

static uint64_t bytes_in_rings;

void prof_rings_reset(void)
{
    bytes_in_rings = 0;
}

static uint32_t slots_in_section(unsigned section)
{
    return section == 0 ? PROF_RING_FIRST_SLOTS : prof_ring_section_start(section);
}

/* Rings share a quarter of the segment. Growth stops earlier, so that a few busy threads leave a
 * first section for those that come later. */
static bool add_section(ProfSegRing *ring, unsigned section)
{
    uint64_t size = slots_in_section(section) * sizeof(ProfSegSlot);
    uint32_t quarter = prof_header()->capacity / 4;
    uint32_t budget = section == 0 ? quarter : quarter - quarter / 4;
    void *slots =
        prof_add(bytes_in_rings, size) <= budget ? prof_arena_alloc(size, PROF_CACHE_LINE) : NULL;
    if (slots)
        prof_store(ring->sections[section], prof_ref_of(slots));
    else
        prof_add(bytes_in_rings, -size);
    return slots != NULL;
}

/* Moves the cursor to the section that starts at slot `number`. False if the ring has no memory. */
static bool enter_section(ProfSegRing *ring, ProfRingCursor *cursor, uint64_t number)
{
    unsigned section = ring->slots ? prof_ring_section_of(number & (ring->slots - 1)) : 0;
    if (ring->slots && !ring->sections[section] && !add_section(ring, section)) {
        prof_store(ring->slots, prof_ring_section_start(section));
        prof_fence_before_overwrite();
        section = 0;
    }
    if (!ring->slots)
        return false;
    cursor->origin = (uintptr_t)prof_at(ring->sections[section]) - number * sizeof(ProfSegSlot);
    cursor->section_end = number + slots_in_section(section);
    return true;
}

void prof_ring_put(ProfSegRing *ring, ProfRingCursor *cursor, const ProfSegSlot *slots,
                   size_t count)
{
    uint64_t head = ring->head;
    prof_fence_before_overwrite();
    for (size_t i = 0; i < count; i++, head++)
        if (head < cursor->section_end || enter_section(ring, cursor, head))
            prof_ring_fill(prof_ring_slot(cursor, head), slots[i]);
    prof_store(ring->more_slots, ring->more_slots + count - 1);
    prof_publish(ring->head, head);

    uint64_t batch_end = head + PROF_RING_BATCH_SLOTS;
    cursor->batch_start = head;
    cursor->batch_end =
        cursor->epoch + (batch_end < cursor->section_end ? batch_end : cursor->section_end);
}
