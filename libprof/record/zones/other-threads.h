/* For a scope that ends on another thread than it began on, as a coroutine's can when libprof is
 * not told of its switches. The thread that ends it only notes the time. The zone's own thread
 * takes it off its stack before it next adds anything. The calling thread's gate must be busy. */
#pragma once

#include "record/thread/thread.h"

/* For a token that matches none of this thread's open zones. */
void prof_other_threads_end_scope(uint64_t token);

/* Ends one of this thread's own zones in the same way, so that those inside it stay open. */
void prof_other_threads_end_here(ProfSegNode *zone);

/* The slow part of prof_other_threads_catch_up(). */
void prof_other_threads_remove_ended(void);

static inline void prof_other_threads_catch_up(void)
{
    if (prof_load(prof_thread.track->search_limit) == 0 && !prof_thread_is_in_fiber())
        prof_other_threads_remove_ended();
}
