#include "record/run/overhead.h"

#include "prof.h"
#include "record/store/clock.h"
#include "record/thread/thread.h"

/* The quickest round counts: the first is cold, and any may be interrupted. A round has many calls,
 * since the processor's counter may advance in steps that are longer than a zone. */
#define ROUNDS 3
#define CALLS 24

static uint16_t throttled;

typedef struct {
    uint64_t inside, around; /* ns, for CALLS calls */
} Round;

/* Times empty zones on the real hot path, with a node and a ring that no reader can find. A zone
 * that leaves the hot path is refused, as the run has not started, and its round does not count.
 *
 * These are the only calls from a lower folder of record/ to a higher one. */
static Round time_zones(ProfSegNode *zone)
{
    static ProfSegSlot slots[CALLS];
    static ProfTrack track;
    track = (ProfTrack){.cursor = {.origin = (uintptr_t)slots, .batch_end = UINT64_MAX}};
    ProfSite_ site = {.version = 1, .cache = zone->name_key};
    ProfThread own = prof_thread;
    prof_thread = (ProfThread){.gate = zone, .hint = &zone->child_hint, .track = &track};
    uint64_t total = zone->total, start = prof_read_counter();
    for (int i = 0; i < CALLS; i++)
        prof_token_end_(prof_site_begin_(&site));
    uint64_t ns = prof_ns_between(start, prof_read_counter(), prof_clock_rate());
    prof_thread = own;
    return (Round){zone->total - total, track.shared.ring.head == CALLS ? ns : UINT64_MAX};
}

/* Without the processor's counter there is no hot path. A zone then costs at least its two readings
 * of the clock. */
static Round time_readings(void)
{
    uint64_t start = prof_clock_now(), end = start;
    for (int i = 0; i < CALLS; i++)
        end = prof_clock_now();
    return (Round){end - start, 2 * (end - start)};
}

ProfOverhead prof_overhead_measure(void)
{
    ProfSegNode *zone = prof_node_new(PROF_KIND_ZONE, 0);
    if (!zone)
        return (ProfOverhead){.throttled = throttled};
    zone->parent = zone->child_hint = zone->sibling_hint = prof_ref_of(zone);

    Round best = {0, (uint64_t)UINT16_MAX * CALLS};
    prof_hot_path_open_for_measuring();
    for (int i = 0; i < ROUNDS; i++) {
        Round round = prof_clock_is_counter() ? time_zones(zone) : time_readings();
        best = round.around < best.around ? round : best;
    }
    uint16_t inside = (best.inside + CALLS / 2) / CALLS, around = (best.around + CALLS / 2) / CALLS;
    return (ProfOverhead){
        .inside = inside, .around = inside > 0 ? around : 0, .throttled = throttled};
}

/* Doubled, since the zone's end takes as long again. The minimum is kept, since instruments come
 * and go. */
void prof_overhead_note_instruments(uint64_t began_at)
{
    uint64_t ns = 2 * prof_ns_between(began_at, prof_clock_now(), prof_clock_rate());
    /* A counter with long steps can give 0, which in the header means that there are no
     * instruments. */
    ns += ns == 0;
    uint16_t min = prof_load(prof_header()->overhead.instruments);
    if (min == 0 || ns < min)
        prof_store(prof_header()->overhead.instruments, ns < UINT16_MAX ? ns : UINT16_MAX);
}

void prof_overhead_note_throttled(void)
{
    if (prof_load(throttled) < INT16_MAX) {
        prof_add(throttled, 1);
        prof_add(prof_header()->overhead.throttled, 1);
    }
}
