/* Keeps a thread's second ring for as long as a sampler asks for it: see PROF_LONG_CALL_NS. */
#pragma once

#include "record/tracks/track.h"

struct ProfLongCalls {
    ProfSegRing ring;
    ProfRingCursor cursor;
};

/* NULL unless the next slot can be written with prof_ring_put_short(). */
static inline struct ProfLongCalls *prof_long_calls_with_room(const ProfTrack *track)
{
    ProfRef ref = prof_track_root(track)->long_calls;
    struct ProfLongCalls *calls = ref > PROF_LONG_CALLS_LOST ? prof_at(ref) : NULL;
    return calls && calls->ring.head < calls->cursor.batch_end ? calls : NULL;
}

/* Whether a sampler has asked for the rings, or no longer does, and they have yet to follow. */
static inline bool prof_long_calls_must_switch(uint64_t now)
{
    return (now < prof_load(prof_header()->sampled_until)) !=
           (prof_load(prof_header()->long_calls_since) != 0);
}

/* For a call that is ending, before its `open_since` is cleared. */
void prof_long_calls_add(ProfTrack *track, const ProfSegNode *zone, uint64_t ns);
