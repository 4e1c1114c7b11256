/* Carries the forking thread's name and open zones over to a child's run. */
#pragma once

/* The two sides of a fork(). The first needs prof_gate_enter(). The second takes over the mapping
 * of the parent's segment, and unmaps it once the zones are inherited. */
void prof_forked_zones_save(void);
void prof_forked_zones_after_fork_in_child(void);

/* The thread's name (transfer none) (nullable) and its open zones, from before the fork. These do
 * something only in a child, on the thread that forked, until it has a track. */
const char *prof_forked_zones_thread_name(void);
void prof_forked_zones_inherit(void);
