/* Switches a thread between its own open zones and those of fibers. A running fiber's calls are in
 * the thread's nodes, like any others; a suspended one's are in a record that any thread can take.
 * The thread's gate must be busy. */
#pragma once

/* `fiber` is NULL for the thread itself. */
void prof_fibers_switch(const void *fiber);

/* Closes the zones that the fiber has left open. If it was running, the thread goes on as itself.
 */
void prof_fibers_end(const void *fiber);

/* Call before a running fiber begins a zone. An outermost one is filed on this thread's track,
 * wherever the fiber's earlier ones were. */
void prof_fibers_prepare_zone(void);

/* Goes on as the thread itself, without touching the fiber's calls, which cannot be trusted. */
void prof_fibers_abandon(void);
