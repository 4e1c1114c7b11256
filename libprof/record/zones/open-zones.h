/* Carries a thread's open zones over to another track: after a rename, or into a forked child. */
#pragma once

#include "record/tracks/track.h"

/* Ends the innermost zone. */
void prof_open_zones_end_innermost(uint64_t now);

/* Ends what is open inside `outer`, counting each as misuse. */
void prof_open_zones_end_inside(const ProfSegNode *outer, uint64_t now);

/* Reopens `innermost` and the zones around it on the thread's new track. */
void prof_open_zones_move(const ProfTrack *old_track, const ProfSegNode *innermost);

/* From the nodes alone, for when the thread has lost its place. */
ProfSegNode *prof_open_zones_find_innermost(const ProfTrack *track);

/* The two sides of a fork(). The first needs prof_gate_enter(), and the second takes over the
 * parent's mapping. */
void prof_open_zones_before_fork(void);
void prof_open_zones_after_fork_in_child(void);

/* These do something only on the thread that forked, in the child, until it has a track. */
const char *prof_open_zones_inherited_thread_name(void);
void prof_open_zones_inherit(void);
