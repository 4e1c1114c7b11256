/* Keeps a host that is built with ThreadSanitizer from reporting races in our memory. The sanitizer
 * sees our calls of strcmp() and memcpy(), but not the atomic accesses that put them in order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Only a sanitized host defines these. */
#define PROF_FROM_TSAN __attribute__((weak, visibility("default")))
PROF_FROM_TSAN void AnnotateBenignRaceSized(const char *file, int line, const volatile void *memory,
                                            size_t size, const char *description);
PROF_FROM_TSAN void AnnotateHappensBefore(const char *file, int line, const volatile void *object);
PROF_FROM_TSAN void AnnotateHappensAfter(const char *file, int line, const volatile void *object);

static inline bool prof_host_has_tsan(void)
{
    return AnnotateBenignRaceSized != NULL;
}

/* A pair, around a hand-over without a lock. Hiding is not enough when the receiver goes on to use
 * memory that is not ours, such as a driver's. */
static inline void prof_tell_tsan_of_release(const void *object)
{
    if (AnnotateHappensBefore)
        AnnotateHappensBefore("", 0, object);
}

static inline void prof_tell_tsan_of_acquire(const void *object)
{
    if (AnnotateHappensAfter)
        AnnotateHappensAfter("", 0, object);
}

static inline void prof_hide_from_tsan(const void *memory, size_t size)
{
#ifdef __SANITIZE_THREAD__
    /* Then it sees everything, and a report is a real fault of ours. */
    (void)memory, (void)size;
#else
    if (AnnotateBenignRaceSized)
        AnnotateBenignRaceSized("", 0, memory, size, "libprof");
#endif
}
