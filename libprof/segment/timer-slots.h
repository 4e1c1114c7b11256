/* How libprof-timer passes samples to its launcher: through the slots of one System V memory
 * segment for all of a command's processes. That needs no descriptor in them and is no file, so the
 * copies of their stacks are never saved.
 *
 * A thread claims a free slot by setting its owner to the pid, fills it, and marks it as full. The
 * launcher frees it. With no free slot, the sample is only counted. */
#pragma once

#include "segment/layout.h"

#define PROF_TIMER_VARIABLE "PROF_TIMER" /* the segment's id */
#define PROF_TIMER_MAGIC UINT64_C(0x50524f46544d5231)

#define PROF_TIMER_MAX_SLOTS 4096
#define PROF_TIMER_SLOT_BYTES 32768
#define PROF_TIMER_SLOT_FULL (-1)

/* By their numbers in DWARF, with the program counter last. */
#if defined(__x86_64__)
#define PROF_REGISTER_COUNT 17
#define PROF_REGISTER_SP 7
#else
#define PROF_REGISTER_COUNT 33
#define PROF_REGISTER_SP 31
#endif
#define PROF_REGISTER_PC (PROF_REGISTER_COUNT - 1)

typedef enum {
    PROF_PLACE_UNKNOWN,
    PROF_PLACE_KNOWN,
    PROF_PLACE_PAUSED,
} ProfPlaceState;

/* Where a thread was in its run. */
typedef struct {
    uint32_t state;
    ProfRef root; /* of its track, or 0 */
    ProfRef zone; /* the innermost, or 0 */
} ProfThreadPlace;

typedef enum {
    PROF_TIMER_SAMPLE = 1, /* `bytes` are the stack, from the stack pointer up */
    PROF_TIMER_MAPS,       /* `bytes` are whole lines of /proc/self/maps */
    PROF_TIMER_EXIT,
} ProfTimerSlotType;

/* Times are by CLOCK_MONOTONIC_RAW. */
typedef struct {
    uint32_t type, size;
    int32_t pid, tid;
    uint64_t time;
    uint64_t started; /* by exec or fork */
    uint64_t address; /* of these slots in the process, which shows that it is still the same */
    char program[64];

    /* Of a sample. */
    uint64_t ns; /* the thread's CPU time since its last */
    char thread_name[16];
    ProfThreadPlace place;
    uint64_t registers[PROF_REGISTER_COUNT];

    char bytes[PROF_TIMER_SLOT_BYTES];
} ProfTimerSlot;

typedef struct {
    uint64_t magic;
    uint64_t pid_namespace; /* the launcher's, as an inode; pids of any other would mislead it */
    uint64_t period;        /* in ns */
    uint64_t dropped;
    uint32_t slot_count;
    uint32_t is_closed; /* nobody reads them any more */
    int32_t owners[PROF_TIMER_MAX_SLOTS];
    ProfTimerSlot slots[];
} ProfTimerSlots;
