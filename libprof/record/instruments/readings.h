/* Takes the instruments' readings around a zone. A metric's node holds the reading from the begin
 * until the end. The first three need prof_gate_enter(). */
#pragma once

#include "record/tracks/track.h"

void prof_instruments_begin(ProfSegNode *zone);
void prof_instruments_end(const ProfSegNode *zone);

/* Carries an open call's readings over to the innermost zone, its twin on the new track. */
void prof_instruments_move(const ProfTrack *old_track, const ProfSegNode *old_zone);
