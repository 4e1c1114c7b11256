/* What libprof offers to its companion libraries: libprof-auto, libprof-opencl and the OpenCL
 * layer. The symbols are exported, but private to one release: see libprof.map. */
#pragma once

#include "segment/layout.h"

#define PROF_PRIVATE_API __attribute__((visibility("default")))

/* prof_begin() and prof_end(), by names that an unmodified program's own timer will not have. */
PROF_PRIVATE_API void prof_private_begin(const char *name);
PROF_PRIVATE_API void prof_private_end(const char *name);

/* libprof's one lock, which is recursive and blocks signals. Taking it first waits, briefly, for
 * another thread's fork to finish, so that the child inherits no half-made change. */
PROF_PRIVATE_API void prof_private_lock(void);
PROF_PRIVATE_API void prof_private_unlock(void);

PROF_PRIVATE_API bool prof_private_is_paused(void);

/* Differs between two moments if a pause began between them. */
PROF_PRIVATE_API uint32_t prof_private_count_pauses(void);

/* Starts the run if need be. False if nothing is to be recorded. */
PROF_PRIVATE_API bool prof_private_start(void);

/* Starts the run too, and gives the calling thread's innermost zone. False if nothing is to be
 * recorded, as during a pause; any loss has then been counted. */
PROF_PRIVATE_API bool prof_private_note_zone(ProfRef *innermost);

/* That and prof_private_begin() in one, which is quicker. Returns the zone's start, in ticks, or 0
 * if it has begun none. */
PROF_PRIVATE_API uint64_t prof_private_begin_call(const char *name, ProfRef *around);

/* The calls below need a run: one of the two above must have returned true. */

/* The run's clock, in ticks, and its rate. */
PROF_PRIVATE_API uint64_t prof_private_now(void);
PROF_PRIVATE_API double prof_private_ticks_per_ns(uint64_t now);

/* Stores a copy of `name` (nullable) in the segment, once. 0 if there is no room. */
PROF_PRIVATE_API ProfRef prof_private_name(const char *name);

/* Zeroed memory in the segment, which is never freed (transfer none). NULL if there is no room. */
PROF_PRIVATE_API void *prof_private_allocate(size_t size);

/* Counts one thing that could not be recorded. `name` may be 0. */
PROF_PRIVATE_API void prof_private_count_loss(ProfLossCause cause, ProfRef name);

/* Prints one line on stderr. */
PROF_PRIVATE_API void prof_private_warn(const char *message);
