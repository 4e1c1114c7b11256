/* Finds the function that an interposed one stands in front of: libc's, or another preload's. */
#pragma once

#include "base/atomics.h"

/* Stores the function in `*cache`, and returns it. It keeps errno. NULL if there is none, or if the
 * dynamic linker itself has called back in. */
__attribute__((cold)) void *prof_next_find(const char *name, void **cache);

/* Declares the cache for PROF_NEXT. */
#define PROF_HAS_NEXT(function) static void *next_##function

/* Other libraries' constructors may call before ours has run, so the first call looks it up. */
#define PROF_NEXT(function)                                                                     \
    __extension__({                                                                             \
        void *known = prof_load(next_##function);                                               \
        (__typeof__(&(function)))(known ? known : prof_next_find(#function, &next_##function)); \
    })
