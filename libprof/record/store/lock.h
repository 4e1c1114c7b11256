/* libprof's one lock, for rare work such as starting the run, growing the segment and handing out
 * tracks. It is recursive. Its holder takes no signal and cannot be cancelled, so it is always
 * released.
 *
 * It is not held across a fork. Other fork handlers and the C library go on to take their own
 * locks, and a thread that holds one of those may be about to need ours. */
#pragma once

#include <stdbool.h>

void prof_lock(void);
void prof_unlock(void);

/* prof_lock(), for changing what a child inherits: it first waits, briefly, for another thread's
 * fork to finish. */
void prof_lock_between_forks(void);

/* Keeps other threads from forking until this fork has ended, but lets signals in: a garbage
 * collector that stops threads with them may be waiting for this one. False if this thread is
 * forking already. */
bool prof_lock_announce_fork(void);
void prof_lock_end_fork_in_parent(void);

/* False if another thread stopped waiting in prof_lock_between_forks(), so that the child may have
 * inherited its change half made. */
bool prof_lock_end_fork_in_child(void);
