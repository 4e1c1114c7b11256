#include "snapshot/read/ring-reader.h"

#include "base/atomics.h"

#include <string.h>

static uint32_t ring_size(const ProfSegRing *ring)
{
    uint32_t slots = prof_load(ring->slots);
    bool valid = (slots & (slots - 1)) == 0 && slots >= PROF_RING_FIRST_SLOTS &&
                 slots <= prof_ring_section_start(PROF_RING_SECTIONS);
    return valid ? slots : 0;
}

/* The writer may be filling a whole event past `head`, over the oldest slots. */
static uint64_t oldest_intact(uint64_t head, uint32_t size)
{
    if (size == 0)
        return head;
    uint32_t kept = size - PROF_RING_MAX_EVENT_SLOTS;
    return head > kept ? head - kept : 0;
}

/* What the writer overwrites meanwhile is found out afterwards, and is not used. */
static void copy_racily(ProfSegSlot *copy, const ProfSegSlot *slots, size_t count)
{
#ifdef __SANITIZE_THREAD__
    for (size_t i = 0; i < count; i++)
        copy[i] = (ProfSegSlot){prof_load(slots[i].value), prof_load(slots[i].tag),
                                prof_load(slots[i].ns)};
#else
    memcpy(copy, slots, count * sizeof *copy);
#endif
}

static bool copy_slots(ProfSegmentView *view, const ProfSegRing *ring, uint32_t size, uint64_t from,
                       size_t count, ProfSegSlot *copy)
{
    while (count > 0) {
        uint32_t position = (uint32_t)from & (size - 1);
        unsigned section = prof_ring_section_of(position);
        if (section >= PROF_RING_SECTIONS)
            return false;
        size_t run = prof_ring_section_start(section + 1) - position;
        run = run < count ? run : count;
        uint64_t start = prof_load(ring->sections[section]);
        uint64_t offset = (position - prof_ring_section_start(section)) * sizeof *copy;
        const ProfSegSlot *slots =
            start ? prof_segment_view_at(view, start + offset, run * sizeof *copy, sizeof *copy)
                  : NULL;
        if (!slots)
            return false;
        copy_racily(copy, slots, run);
        copy += run;
        from += run;
        count -= run;
    }
    return true;
}

static unsigned type_of(const ProfSegSlot *slot)
{
    return slot->tag & PROF_SLOT_TYPE_MASK;
}

/* Overwrites the event's slots with the note's text, so the rest of the event must be decoded
 * first. */
static const char *decode_note(ProfSegSlot *slots, size_t length)
{
    char *end = (char *)slots;
    for (size_t i = 2; i < length && i < PROF_RING_MAX_EVENT_SLOTS; i++) {
        ProfSegSlot piece = slots[i];
        end = mempcpy(end, &piece.value, sizeof piece.value);
        end = mempcpy(end, &piece.ns, sizeof piece.ns);
    }
    *end = '\0';
    return (const char *)slots;
}

static bool decode(ProfSegSlot *slots, size_t length, ProfEvent *event)
{
    unsigned type = type_of(slots);
    *event = (ProfEvent){.node = slots->tag & ~(ProfRef)PROF_SLOT_TYPE_MASK,
                         .begin_ticks = slots->value,
                         .ns = slots->ns};
    if (type == PROF_SLOT_SHORT || type == PROF_SLOT_MORE || type > PROF_SLOT_MEMORY || length < 2)
        return type == PROF_SLOT_SHORT;

    if (type == PROF_SLOT_VALUE || type == PROF_SLOT_MEMORY)
        memcpy(&event->value, &slots[1].value, sizeof event->value);
    else
        event->ns = slots[1].value;
    if (type == PROF_SLOT_COMMAND && length > 2) {
        event->queue_tag = slots[0].ns;
        event->enqueued_in = slots[1].ns;
        event->queue_wait = slots[2].value;
        event->site = slots[2].ns;
    }
    if (type == PROF_SLOT_COMMAND && length > 3) {
        event->has_bytes = slots[3].value < PROF_MAX_VALUE;
        event->bytes = event->has_bytes ? slots[3].value : 0;
        event->direction = slots[3].ns <= PROF_DIRECTION_LAST ? slots[3].ns : PROF_DIRECTION_NONE;
    }
    if (type == PROF_SLOT_NOTED)
        event->note = decode_note(slots, length);
    return type != PROF_SLOT_COMMAND || length > 2;
}

bool prof_ring_next_event_long(ProfRingCopy *copy, ProfEvent *event)
{
    while (copy->at < copy->end) {
        size_t first = copy->at++;
        while (copy->at < copy->end && type_of(&copy->slots[copy->at]) == PROF_SLOT_MORE)
            copy->at++;
        if (decode(&copy->slots[first], copy->at - first, event))
            return true;
    }
    return false;
}

/* The last event of a copy may continue past its end, so it is left for the next copy. */
static size_t start_of_last_event(const ProfSegSlot *slots, size_t at, size_t end)
{
    size_t last = end - 1;
    while (last > at && type_of(&slots[last]) == PROF_SLOT_MORE)
        last--;
    return last > 0 ? last : end;
}

static size_t count_events(const ProfRingCopy *copy)
{
    const ProfSegSlot *first = copy->slots + copy->at, *end = copy->slots + copy->end;
    size_t count = copy->end - copy->at;
    for (const ProfSegSlot *slot = first; slot < end; slot++)
        if (__builtin_expect(!prof_slot_is_short(slot), 0))
            count -= type_of(slot) == PROF_SLOT_MORE || type_of(slot) == PROF_SLOT_MEMORY;
    return count;
}

void prof_ring_read_from(ProfRingReader *reader, ProfSegmentView *view, const ProfSegRing *ring,
                         ProfRingCopy *copy)
{
    uint64_t head = prof_acquire(ring->head);
    uint64_t more_slots = prof_load(ring->more_slots);
    uint32_t size = ring_size(ring);
    uint64_t from = oldest_intact(head, size);
    if (reader->tail > from)
        from = reader->tail < head ? reader->tail : head;

    size_t count = head - from < PROF_RING_READ_SLOTS ? head - from : PROF_RING_READ_SLOTS;
    bool copied = copy_slots(view, ring, size, from, count, copy->slots);
    prof_fence_after_copy();
    uint64_t intact = oldest_intact(prof_load(ring->head), ring_size(ring));

    size_t at = 0;
    if (!copied || intact > from)
        at = copied && intact - from < count ? intact - from : count;
    if (from + at > reader->tail)
        reader->skipped_slots += from + at - reader->tail;
    if (at < count && from + count < head)
        count = start_of_last_event(copy->slots, at, count);
    copy->at = at;
    copy->end = count;

    reader->tail = from + count;
    reader->delivered += count_events(copy);
    reader->caught_up = reader->tail == head;
    /* `more_slots` can run ahead of `head`, which only puts the count off until the next read. */
    if (reader->caught_up && head > more_slots + reader->delivered + reader->missed)
        reader->missed = head - more_slots - reader->delivered;
}

size_t prof_ring_read_newest(ProfSegmentView *view, const ProfSegTrack *track, ProfEvent *events,
                             size_t slots)
{
    uint64_t head = prof_acquire(track->ring.head);
    ProfRingReader reader = {.tail = head > slots ? head - slots : 0};
    ProfRingCopy copy;
    prof_ring_read(&reader, view, track, &copy);
    size_t count = 0;
    while (count < slots && prof_ring_next_event(&copy, &events[count]))
        events[count++].note = NULL;
    return count;
}
