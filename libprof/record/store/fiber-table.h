/* The records of suspended fibers, by the fibers' addresses. Lock-free; one thread at a time may
 * use any one address. */
#pragma once

#include "segment/layout.h"

/* For a new run. Needs the lock. */
void prof_fiber_table_reset(void);

/* A record with `size` bytes of room after it. Returns (transfer full) (nullable): NULL if the
 * segment is full. */
ProfSegFiber *prof_fiber_table_allocate(size_t size);

/* Makes the filled `record` the fiber's, and takes it over. False if the segment is full. */
bool prof_fiber_table_put(const void *fiber, ProfSegFiber *record);

/* A thread needs a tree of its own for each other track whose fibers it runs, which would grow with
 * the square of the threads. So there is a fixed number of those; false if none is left. */
bool prof_fiber_table_reserve_tree(void);

bool prof_fiber_table_has(const void *fiber);

/* Takes the fiber's record, if it has one, out of the table. Returns (transfer full) (nullable). */
ProfSegFiber *prof_fiber_table_take(const void *fiber);
void prof_fiber_table_free(ProfSegFiber *record);
