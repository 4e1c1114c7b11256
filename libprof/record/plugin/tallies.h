/* Records the figures that are no part of a call tree: see the tallies of ProfKind. All of these
 * need a run, and any thread may call them. */
#pragma once

#include "record/plugin/device-commands.h"

#define PROF_MAX_TALLY_NAMES 3

typedef struct {
    ProfKind kind;
    ProfRef zone;                        /* or 0; its path comes before `names` */
    ProfRef names[PROF_MAX_TALLY_NAMES]; /* outermost first; a 0 is skipped */
    uint64_t value;
    uint64_t at; /* ticks */
} ProfTally;

/* On the calling thread's track. Ignored during a pause. */
PROF_PRIVATE_API void prof_private_tally(const ProfTally *tally);

PROF_PRIVATE_API void prof_private_tally_on_device(ProfDeviceTrack *device, const ProfTally *tally);

/* Marks what the device has of that kind so far as not exact. Memory is never marked. */
PROF_PRIVATE_API void prof_private_doubt_tallies(ProfDeviceTrack *device, ProfKind kind);

/* Adds the `ns` of each usage but memory, unless there has been a reset since `generation`. */
PROF_PRIVATE_API void prof_private_add_busy_time(ProfDeviceTrack *device, uint32_t generation,
                                                 uint64_t commands,
                                                 const uint64_t ns[PROF_USAGE_MEMORY]);

/* A block of a device's memory goes through these in turn. The driver may free it long after the
 * program has released it. */
enum {
    PROF_MEMORY_ALLOCATED = 1,
    PROF_MEMORY_RELEASED = 2,
    PROF_MEMORY_FREED = 4,
};

PROF_PRIVATE_API void prof_private_count_memory(ProfDeviceTrack *device, unsigned steps,
                                                uint64_t bytes);

/* Inside the zone of a call that has allocated `bytes`: adds them to the zone around that one or,
 * if there is none, to the call's. Returns the zone around it, or 0. */
PROF_PRIVATE_API ProfRef prof_private_charge_allocation(uint64_t bytes, bool is_uploaded);
