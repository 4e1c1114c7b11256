/* Marks the stretches in which libprof itself allocates, as when it prints or saves, so that those
 * allocations are not counted as the host's. */
#pragma once

#include <stdbool.h>

extern __attribute__((visibility("hidden"),
                      tls_model("initial-exec"))) _Thread_local bool prof_is_in_own_work;

static inline bool prof_own_work_begin(void)
{
    bool was_in = prof_is_in_own_work;
    prof_is_in_own_work = true;
    return was_in;
}

static inline void prof_own_work_end(const bool *was_in)
{
    prof_is_in_own_work = *was_in;
}

/* Marks the rest of the block. */
#define PROF_OWN_WORK                                                                \
    __attribute__((cleanup(prof_own_work_end), unused)) const bool was_in_own_work = \
        prof_own_work_begin()
