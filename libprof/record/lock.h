/* The one lock, for rare work: starting the run, growing the segment, handing out tracks.
 * Its holder takes no signal and cannot be cancelled, so it is always let go. It nests.
 *
 * It is not held across a fork. Other fork handlers and the C library go on to take their own
 * locks, and a thread that holds one of those may be about to need ours. */
#pragma once

#include <stdbool.h>

void prof_lock(void);
void prof_unlock(void);

/* For changing what a child inherits: it first waits, briefly, for a fork to finish. */
void prof_lock_between_forks(void);

/* From the first to the last of these, the thread takes no signal and no other thread forks. */
void prof_lock_announce_fork(void);
void prof_lock_end_fork_in_parent(void);
void prof_lock_end_fork_in_child(void);

/* In the child: another thread had tired of waiting, and may have left its work half done. */
bool prof_lock_was_busy_during_fork(void);
