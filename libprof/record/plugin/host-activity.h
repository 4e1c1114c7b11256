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

typedef struct {
    ProfRef name; /* of a zone, or 0 for the time outside zones */
    double share; /* of the interval */
} ProfHostActivity;

/* On any thread, later: what the thread did in an interval before the mark, with the main thing
 * first. That is the largest zone if zones cover most of it. Returns how many there are, from 1 to
 * `room`. */
PROF_PRIVATE_API unsigned prof_private_find_host_activities(ProfHostMark mark, uint64_t from,
                                                            uint64_t to, ProfHostActivity *found,
                                                            unsigned room);
