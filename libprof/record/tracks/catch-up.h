/* A reset or an iteration only changes the header. Each track follows when its writer next records,
 * so that no thread ever touches another's figures. */
#pragma once

#include "record/tracks/track.h"

void prof_track_catch_up_with(ProfTrack *track, uint64_t epoch);

static inline void prof_track_catch_up(ProfTrack *track)
{
    uint64_t epoch = prof_acquire(prof_header()->epoch);
    /* The generation changes first, and a command may have seen that already. */
    if (epoch != track->cursor.epoch ||
        prof_load(prof_header()->generation) != track->shared.generation)
        prof_track_catch_up_with(track, epoch);
}

/* Follows a change to the header's generation or iteration. */
static inline void prof_tracks_announce_change(void)
{
    prof_add_and_publish(prof_header()->epoch, PROF_EPOCH_STEP);
}
