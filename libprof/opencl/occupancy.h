/* What ran on one device in the recent past: a list of disjoint stretches in order, each with the
 * sorts of command that ran throughout it. Commands may come in any order. */
#pragma once

#include "record/plugin/host-activity.h"

enum {
    PROF_RUNS_ANY = 1,
    PROF_RUNS_KERNEL = 2,
    PROF_RUNS_TRANSFER = 4,
};

typedef struct ProfStretch {
    struct ProfStretch *previous, *next;
    uint64_t from, until; /* the device's ns */

    /* Of the command that it was made for. `began` is `from` in the host's ticks. */
    uint64_t began, enqueued;
    ProfHostMark host;
    ProfRef name;
    uint32_t pauses; /* how many came before it; never less than the previous stretch's */

    uint8_t runs;
    bool is_settled; /* the gap before it has been dealt with */
} ProfStretch;

/* Starts as zeroes. */
typedef struct {
    ProfStretch *first, *last, *recent, *spare;
    size_t count;
    uint64_t known_from; /* earlier stretches have been dropped */

    /* For the caller to take, and clear. */
    uint64_t gained[PROF_USAGE_MEMORY];
    bool is_off, has_filled_settled_gap;
} ProfOccupancy;

/* The gap between two stretches (nullable), in ns. One across a pause is not known to be idle. */
static inline uint64_t prof_stretches_idle_between(const ProfStretch *earlier,
                                                   const ProfStretch *later)
{
    return earlier && later && earlier->pauses == later->pauses ? later->from - earlier->until : 0;
}

/* Adds a command, given as one stretch. */
void prof_occupancy_add(ProfOccupancy *occupancy, ProfStretch command, double ticks_per_ns);

/* The same in two quicker steps, for a command that starts at `from`. The first returns a stretch
 * to fill in, or NULL if the command does not come after all others. */
ProfStretch *prof_occupancy_begin_append(ProfOccupancy *occupancy, uint64_t from);
void prof_occupancy_end_append(ProfOccupancy *occupancy, ProfStretch *command);

void prof_occupancy_drop_first(ProfOccupancy *occupancy);
