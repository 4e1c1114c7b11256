/* The one lock, for rare work such as starting the run, growing the segment and handing out tracks.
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

/* Keeps other threads from forking until the end, but lets signals in: a collector that stops
 * threads with them may be waiting for this one. False if this thread is forking already. */
bool prof_lock_announce_fork(void);
void prof_lock_end_fork_in_parent(void);

/* False if another thread had tired of waiting, and may have left its work half done. */
bool prof_lock_end_fork_in_child(void);
