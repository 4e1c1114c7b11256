/* What libprof offers to the two collectors of OpenCL commands, libprof-opencl and the layer, and
 * to libprof-auto. These symbols are private to one release. */
#pragma once

#include "segment/layout.h"

#define PROF_PRIVATE_API __attribute__((visibility("default")))

typedef struct ProfCollector {
    void (*collect)(void); /* before each snapshot that the program itself takes */
    void (*end)(void);     /* as the run ends, when the driver may be gone */
    void (*end_iteration)(void);
    struct ProfCollector *next;
} ProfCollector;

PROF_PRIVATE_API void prof_private_add_collector(ProfCollector *collector);

/* The layer takes over the work of prof_cl_event(), so that no command counts twice. */
typedef void (*ProfFollowFunc)(void *event, const char *name);

/* NULL if there is no layer. */
PROF_PRIVATE_API ProfFollowFunc prof_private_get_layer(void);

/* Only a program that has loaded libprof-opencl can name its commands. */
PROF_PRIVATE_API void prof_private_expect_names(void);
PROF_PRIVATE_API bool prof_private_expects_names(void);

/* prof_begin() and prof_end(), by names that an unmodified program's own timer will not have. */
PROF_PRIVATE_API void prof_private_begin(const char *name);
PROF_PRIVATE_API void prof_private_end(const char *name);

/* See lock.h. */
PROF_PRIVATE_API void prof_private_lock(void);
PROF_PRIVATE_API void prof_private_unlock(void);

PROF_PRIVATE_API bool prof_private_is_paused(void);

/* Both start the run. They return false if nothing is to be recorded, and have then counted any
 * loss; the second also during a pause. The calls below may only follow one that returned true. */
PROF_PRIVATE_API bool prof_private_start(void);
PROF_PRIVATE_API bool prof_private_note_zone(ProfRef *innermost);

PROF_PRIVATE_API void prof_private_set_layer(ProfFollowFunc follow);

PROF_PRIVATE_API uint32_t prof_private_generation(void);
PROF_PRIVATE_API uint64_t prof_private_iteration(void);
PROF_PRIVATE_API uint64_t prof_private_now(void);
PROF_PRIVATE_API double prof_private_ticks_per_ns(uint64_t now);

/* These return 0 or NULL if there is no room in the segment. */
PROF_PRIVATE_API ProfRef prof_private_name(const char *name);
PROF_PRIVATE_API ProfRef prof_private_add_variant(const char *variant, const char *description);
PROF_PRIVATE_API void *prof_private_allocate(size_t size);

/* Returns how many commands are pending after the change. */
PROF_PRIVATE_API uint32_t prof_private_count_pending(int change);

PROF_PRIVATE_API void prof_private_count_loss(ProfLossCause cause, ProfRef name);
PROF_PRIVATE_API void prof_private_warn(const char *message);

void prof_collectors_collect(void);
void prof_collectors_end_iteration(void);
void prof_collectors_end(void);
