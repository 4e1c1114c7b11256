/* Takes the instruments' readings around a zone. A metric's node holds the reading from the begin
 * until the end. All of these need the thread's gate to be busy: see thread.h. */
#pragma once

#include "record/tracks/track.h"

void prof_instruments_begin(ProfSegNode *zone);

/* `ns` is how long the call took. */
void prof_instruments_end(const ProfSegNode *zone, uint64_t ns);

/* Leaves the zone's open call out of the instruments' metrics, and counts that as a loss: for a
 * call that shares its thread with other work. */
void prof_instruments_abandon(const ProfSegNode *zone);

/* Carries an open call's readings from `old_zone` to the thread's innermost zone, which is the same
 * zone reopened on a new track. */
void prof_instruments_move(const ProfTrack *old_track, const ProfSegNode *old_zone);
