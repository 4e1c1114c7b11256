/* Which track the calling thread records on: it gets one at its first call, and moves to another
 * when it is renamed or a call of ours was cut short. The thread's gate must be busy. */
#pragma once

#include "record/tracks/track.h"

/* For a thread with no track: reuses an ended thread's track of the same name, or makes one. With
 * a NULL `name`, the thread keeps the name that it has. False if the segment has no room. */
bool prof_thread_take_track(const char *name);

/* Takes the open zones from `old`, the thread's track, to another, and lets nobody write to `old`
 * again. If the segment has no room, the thread is left with no track. */
void prof_thread_abandon_track(ProfTrack *old);

/* Renames the calling thread. The name stays as it was if the segment has no room. */
void prof_thread_rename(ProfRef name);
