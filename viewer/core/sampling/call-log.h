/* The calls that one of a thread's rings has had lately, for finding the one that was innermost at
 * some moment. */
#pragma once

#include "snapshot/read/ring-reader.h"

#include <glib.h>

/* Starts as zeroes. */
typedef struct {
    ProfRingReader reader;
    GArray *calls;         /* (nullable) in the order of their ends */
    GArray *outermost;     /* the numbers of those that no other is known to be around */
    uint64_t first_number; /* of `calls` */
    uint64_t whole_since;  /* it has every call that ended after these ticks */
} ProfCallLog;

void prof_call_log_clear(ProfCallLog *log);

/* Forgets the calls that ended before `oldest` ticks, and reads the ring's new ones. */
void prof_call_log_update(ProfCallLog *log, ProfSegmentView *view, const ProfSegRing *ring,
                          uint64_t oldest);

/* The zone of the innermost finished call at those ticks, or 0. */
ProfRef prof_call_log_find(const ProfCallLog *log, uint64_t ticks);
