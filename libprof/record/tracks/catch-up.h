/* Brings a track up to date after a reset or the end of an iteration. Those only change the header.
 * Each track catches up when its writer next records, so that no thread ever touches another's
 * figures. */
#pragma once

#include "record/tracks/track.h"

void prof_track_catch_up_with(ProfTrack *track, uint64_t epoch);

static inline void prof_track_catch_up(ProfTrack *track)
{
    uint64_t epoch = prof_acquire(prof_header()->epoch);
    /* A reset changes the generation before the epoch, and a device command may carry the new
     * generation already. */
    if (epoch != track->cursor.epoch ||
        prof_load(prof_header()->generation) != track->shared.generation)
        prof_track_catch_up_with(track, epoch);
}

/* Call after changing the header's generation or iteration, so that every track notices. */
static inline void prof_tracks_announce_change(void)
{
    prof_add_and_publish(prof_header()->epoch, PROF_EPOCH_STEP);
}
