/* Takes the instruments' readings around a zone. A metric's node holds the reading from the begin
 * until the end. All of these need the thread's gate to be busy: see thread.h. */
#pragma once

#include "record/tracks/track.h"

void prof_instruments_begin(ProfSegNode *zone);
void prof_instruments_end(const ProfSegNode *zone);

/* Carries an open call's readings from `old_zone` to the thread's innermost zone, which is the same
 * zone reopened on a new track. */
void prof_instruments_move(const ProfTrack *old_track, const ProfSegNode *old_zone);
