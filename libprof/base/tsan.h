/* Keeps a host that is built with ThreadSanitizer from reporting races in our memory. The sanitizer
 * sees our calls of strcmp() and memcpy(), but not the atomic accesses that put them in order. */
#pragma once

#include <stddef.h>

/* Only a sanitized host defines it. */
__attribute__((weak, visibility("default"))) void
AnnotateBenignRaceSized(const char *file, int line, const volatile void *memory, size_t size,
                        const char *description);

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
