#include "record/plugin/host-activity.h"

#include "record/store/clock.h"
#include "record/thread/thread.h"

/* In a busier interval, its end stands for all of it. */
#define MAX_SLOTS 4096
#define MAX_ZONES 24

ProfHostMark prof_private_mark_host(ProfRef zone, uint64_t ticks)
{
    const ProfTrack *track = prof_thread.track;
    const ProfSegNode *open = zone ? prof_at(zone) : NULL;
    if (!track || !open)
        return (ProfHostMark){0};
    while (open->depth > 0 && open->open_since > ticks)
        open = prof_zone_outer(open);
    return (ProfHostMark){track->shared.ring.head, prof_ref_of(track),
                          open->depth > 0 ? prof_seg_node_name(open) : 0};
}

typedef struct {
    struct {
        const ProfSegNode *node;
        uint64_t ticks;
    } zones[MAX_ZONES];
    unsigned count;
    uint64_t covered, covered_from; /* by any zone */
} Shares;

/* Calls come latest first, so each after those around it. */
static void add_call(Shares *shares, const ProfSegNode *node, uint64_t begin, uint64_t end)
{
    if (begin < shares->covered_from) {
        shares->covered += (end < shares->covered_from ? end : shares->covered_from) - begin;
        shares->covered_from = begin;
    }
    unsigned place = 0, least = 0;
    for (; place < shares->count && shares->zones[place].node != node; place++)
        least = shares->zones[place].ticks < shares->zones[least].ticks ? place : least;
    if (place == shares->count) {
        place = place < MAX_ZONES ? shares->count++ : least;
        shares->zones[place].node = node;
        shares->zones[place].ticks = 0;
    }
    shares->zones[place].ticks += end - begin;
}

static bool is_within(const ProfSegNode *node, const ProfSegNode *outer)
{
    while (node->depth > outer->depth)
        node = prof_at(node->parent);
    return node == outer;
}

/* Takes out the largest zone and those inside it. The innermost one that has most of its time gives
 * the name. */
static ProfHostActivity take_largest(Shares *shares, double interval)
{
    unsigned largest = 0, left = 0;
    for (unsigned i = 1; i < shares->count; i++)
        largest = shares->zones[i].ticks > shares->zones[largest].ticks ? i : largest;
    const ProfSegNode *outer = shares->zones[largest].node, *chosen = outer;
    uint64_t ticks = shares->zones[largest].ticks;
    for (unsigned i = 0; i < shares->count; i++) {
        const ProfSegNode *node = shares->zones[i].node;
        if (is_within(node, chosen) && 2 * shares->zones[i].ticks > ticks)
            chosen = node;
        if (!is_within(node, outer))
            shares->zones[left++] = shares->zones[i];
    }
    shares->count = left;
    return (ProfHostActivity){prof_seg_node_name(chosen), (double)ticks / interval};
}

/* False if the slot was never stored, or has been overwritten. */
static bool copy_slot(const ProfSegRing *ring, uint64_t number, ProfSegSlot *copy)
{
    uint32_t slots = prof_load(ring->slots), position = number & (slots - 1);
    unsigned section = prof_ring_section_of(position);
    ProfRef first = slots ? prof_load(ring->sections[section]) : 0;
    if (!first)
        return false;
    const ProfSegSlot *slot =
        (const ProfSegSlot *)prof_at(first) + (position - prof_ring_section_start(section));
    *copy = (ProfSegSlot){prof_load(slot->value), prof_load(slot->tag), prof_load(slot->ns)};
    prof_fence_after_copy();
    return copy->tag && prof_load(ring->head) + PROF_RING_MAX_EVENT_SLOTS - number <= slots;
}

unsigned prof_private_find_host_activities(ProfHostMark mark, uint64_t from, uint64_t to,
                                           ProfHostActivity *found, unsigned room)
{
    *found = (ProfHostActivity){mark.open_name, 1};
    if (!mark.track)
        return 1;
    const ProfSegRing *ring = &((const ProfTrack *)prof_at(mark.track))->shared.ring;
    double ticks_per_ns = (double)(UINT64_C(1) << PROF_RATE_SHIFT) / (double)prof_clock_rate();
    Shares shares;
    shares.count = 0;
    shares.covered = 0;
    shares.covered_from = to;
    uint64_t seen_from = to, long_ns = 0, number = mark.head;
    for (ProfSegSlot slot; seen_from > from && number > 0 && mark.head - number < MAX_SLOTS &&
                           copy_slot(ring, number - 1, &slot);
         number--) {
        unsigned type = slot.tag & PROF_SLOT_TYPE_MASK;
        const ProfSegNode *node = prof_at(slot.tag - type);
        if (type == PROF_SLOT_MORE)
            long_ns = slot.value;
        if (type == PROF_SLOT_MORE || node->kind != PROF_KIND_ZONE)
            continue;
        uint64_t ns = type == PROF_SLOT_SHORT ? slot.ns : long_ns;
        uint64_t end = slot.value + (uint64_t)((double)ns * ticks_per_ns);
        seen_from = end < to ? end : to;
        if (end > from && slot.value < to)
            add_call(&shares, node, slot.value > from ? slot.value : from, seen_from);
    }
    seen_from = seen_from < shares.covered_from ? seen_from : shares.covered_from;
    if (number == 0 || seen_from < from)
        seen_from = from;
    if (shares.count == 0 || seen_from >= to)
        return 1;
    double interval = (double)(to - seen_from);
    unsigned count = 0;
    if (2 * shares.covered > to - seen_from)
        found[count++] = take_largest(&shares, interval);
    if (count < room)
        found[count++] = (ProfHostActivity){mark.open_name, 1 - (double)shares.covered / interval};
    while (count < room && shares.count > 0)
        found[count++] = take_largest(&shares, interval);
    return count;
}
