/* Acts on the calling thread's open zones: ends them, or carries them over to other nodes, as after
 * a rename or a fiber's switch. */
#pragma once

#include "record/store/paths.h"
#include "record/tracks/track.h"

/* Ends the innermost zone, which was not ended on the hot path. */
void prof_open_zones_end_innermost(uint64_t now);

/* Ends the zones that are open inside `outer`. Each was left open, which is a loss, and is marked.
 */
void prof_open_zones_end_inside(const ProfSegNode *outer, uint64_t now);

/* The same for all of the thread's zones, or of the fiber's that it is running. */
void prof_open_zones_end_all(void);

/* An open call, apart from its node. */
typedef struct {
    ProfRef name, location;
    ProfPathId given_path; /* or 0 */
    uint64_t token, since, frame;
} ProfOpenCall;

ProfOpenCall prof_open_call_of(const ProfSegNode *zone);

/* Makes the call the thread's innermost. False, and a loss, if there is no room. */
bool prof_open_zones_reopen(const ProfOpenCall *call);

/* Takes the open call out of `zone`, on `old_track`, and reopens it with its note and readings. */
void prof_open_zones_move(const ProfTrack *old_track, ProfSegNode *zone);

/* Finds the thread's own innermost zone from the nodes alone, for when prof_thread.zone cannot be
 * trusted. */
ProfSegNode *prof_open_zones_find_innermost(const ProfTrack *track);
