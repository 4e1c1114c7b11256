/* The one lock, for rare work: starting the run, growing the segment, handing out tracks.
 * Its holder takes no signal and cannot be cancelled, so it is always let go. It nests. */
#pragma once

void prof_lock(void);
void prof_unlock(void);

/* In a forked child, for a lock that was taken before the fork. */
void prof_unlock_in_child(void);
