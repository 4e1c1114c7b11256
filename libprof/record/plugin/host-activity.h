/* Tells what a thread was doing before it enqueued a command, from the events in its ring. */
#pragma once

#include "record/plugin/plugin-api.h"

typedef struct {
    uint64_t head; /* of its ring */
    ProfRef track;
    ProfRef open_name; /* of the innermost zone that had been open for long, or 0 */
} ProfHostMark;

/* On the thread itself. `zone` is its innermost, and "for long" is since `ticks` or earlier. */
PROF_PRIVATE_API ProfHostMark prof_private_mark_host(ProfRef zone, uint64_t ticks);

/* On any thread, later: the name of the zone that took most of an interval before the mark. 0 if
 * most of it was outside zones. */
PROF_PRIVATE_API ProfRef prof_private_find_host_activity(ProfHostMark mark, uint64_t from,
                                                         uint64_t to);
