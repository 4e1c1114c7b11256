/* What libprof offers to libprof-auto: zones for instrumented functions, each with its frame. */
#pragma once

#include "prof.h"
#include "record/plugin/plugin-api.h"
#include "record/plugin/throttle.h"
#include "record/zones/function-frames.h"

typedef struct {
    ProfSite_ site;       /* with no file */
    const char *location; /* see segment/code-address.h (nullable) */
    ProfThrottle throttle;
} ProfTimedFunction;

/* Begins the function's zone, with `frame`, which may be 0. Returns 0. If the innermost open frame
 * is another than `expected`, it begins nothing and returns that frame. An `expected` of 0 is any.
 */
PROF_PRIVATE_API uint64_t prof_private_function_begin(ProfTimedFunction *function, uint64_t frame,
                                                      uint64_t expected);

/* Ends it. Any calls of it whose frame is below `lowest_frame` were abandoned, and end too. */
PROF_PRIVATE_API void prof_private_function_end(ProfTimedFunction *function, uint64_t lowest_frame);

/* Whether the innermost zone is the function's. A throttled function is timed only then, so that a
 * call that was open before gets its own end, and not that of a call inside it. */
PROF_PRIVATE_API bool prof_private_function_is_innermost(const ProfTimedFunction *function);

/* Whether any thread may have a call of it open. It goes through every node. */
PROF_PRIVATE_API bool prof_private_function_is_open(const ProfTimedFunction *function);

/* The frames of the thread's open zones, where 0 is the innermost. Returns 0 past the last. */
PROF_PRIVATE_API uint64_t prof_private_function_frame(unsigned index);

/* False if a pause or a limit has left out any call that is still open. */
PROF_PRIVATE_API bool prof_private_functions_are_all_recorded(void);

/* Ends the zones of the innermost `count` frames, as left open. Zones of the program's own inside
 * them end too or, if it `spares_others`, keep them open. */
PROF_PRIVATE_API void prof_private_functions_abandon(unsigned count, bool spares_others);

/* Whether the second address seems to be higher up the same stack. It may make system calls. */
PROF_PRIVATE_API bool prof_private_is_up_the_stack(uintptr_t from, uintptr_t to);
