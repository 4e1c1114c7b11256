/* Acts on the calling thread's open zones: ends them, or carries them over to another track, as
 * after a rename or in a forked child. */
#pragma once

#include "record/tracks/track.h"

/* Ends the innermost zone, which was not ended on the hot path. */
void prof_open_zones_end_innermost(uint64_t now);

/* Ends the zones that are open inside `outer`, and counts each as a loss: it was left open. */
void prof_open_zones_end_inside(const ProfSegNode *outer, uint64_t now);

/* Reopens `innermost` and the zones around it on the thread's new track. */
void prof_open_zones_move(const ProfTrack *old_track, const ProfSegNode *innermost);

/* Finds the innermost open zone from the nodes alone, for when prof_thread.zone cannot be
 * trusted. */
ProfSegNode *prof_open_zones_find_innermost(const ProfTrack *track);

/* The two sides of a fork(). The first needs prof_gate_enter(). The second takes over the mapping
 * of the parent's segment, and unmaps it once the zones are inherited. */
void prof_open_zones_before_fork(void);
void prof_open_zones_after_fork_in_child(void);

/* The thread's name (transfer none) (nullable) and its open zones, from before the fork. These do
 * something only in a child, on the thread that forked, until it has a track. */
const char *prof_open_zones_inherited_thread_name(void);
void prof_open_zones_inherit(void);
