/* For the functions that stand in front of the C library's. */
#pragma once

#include "base/atomics.h"

#include <dlfcn.h>

#define PROF_WRAPPER __attribute__((visibility("default")))

/* The function that a wrapper hides. Other libraries' constructors may call one before ours has
 * run. */
#define PROF_DEFINE_NEXT(function)                                    \
    static __typeof__(function) *next_##function(void)                \
    {                                                                 \
        static void *next;                                            \
        if (!prof_load(next))                                         \
            prof_store(next, dlsym(RTLD_NEXT, #function));            \
        return __extension__(__typeof__(function) *) prof_load(next); \
    }
