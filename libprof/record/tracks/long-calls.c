#include "record/tracks/long-calls.h"

static ProfRef make_ring(void)
{
    struct ProfLongCalls *calls = prof_arena_alloc(sizeof *calls, PROF_CACHE_LINE);
    if (!calls)
        return PROF_LONG_CALLS_LOST;
    calls->ring.slots = PROF_LONG_CALL_SLOTS;
    return prof_ref_of(calls);
}

void prof_long_calls_add(ProfTrack *track, const ProfSegNode *zone, uint64_t ns)
{
    if (!prof_load(prof_header()->long_calls_since) || ns >= PROF_MAX_VALUE)
        return;
    ProfSegNode *root = prof_track_root(track);
    if (!root->long_calls)
        prof_publish(root->long_calls, make_ring());
    if (root->long_calls == PROF_LONG_CALLS_LOST)
        return;
    struct ProfLongCalls *calls = prof_at(root->long_calls);
    bool is_short = ns <= UINT32_MAX;
    ProfSegSlot event[] = {
        {zone->open_since, prof_ref_of(zone) | (is_short ? PROF_SLOT_SHORT : PROF_SLOT_LONG),
         is_short ? (uint32_t)ns : 0},
        {ns, PROF_SLOT_MORE, 0},
    };
    prof_ring_put(&calls->ring, &calls->cursor, event, is_short ? 1 : 2);
}
