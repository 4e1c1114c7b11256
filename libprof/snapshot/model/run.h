/* A run is one execution of a profiled process. This is what is known about it apart from its
 * figures: its identity, state and clock, and what it failed to record. */
#pragma once

#include "segment/samples.h"

/* Room for any name once its invalid bytes are escaped. */
#define PROF_TEXT_SIZE (4 * PROF_MAX_NAME + 1)

typedef enum {
    PROF_RUN_RUNNING,
    PROF_RUN_EXITED,
    PROF_RUN_DIED,
} ProfRunState;

typedef enum {
    PROF_CLOCK_UNKNOWN,
    PROF_CLOCK_COUNTER, /* the processor's */
    PROF_CLOCK_MONOTONIC,
} ProfClock;

typedef struct {
    ProfLossCause cause;
    uint64_t count;
    char *name; /* (nullable) the offending name */
} ProfLoss;

typedef struct ProfRun {
    struct ProfRun *next;
    char id[37];
    char program[sizeof((ProfSegHeader *)0)->program];
    char host[sizeof((ProfSegHeader *)0)->host];
    char command[sizeof((ProfSegHeader *)0)->command];
    int32_t pid;
    int32_t rank;        /* or -1 */
    bool has_layer;      /* an OpenCL loader has started libprof's layer in the process */
    bool is_paused;      /* by prof_pause(), while it runs */
    bool was_cut;        /* the segment's file has been truncated since it was opened */
    uint32_t generation; /* how many resets there have been */
    ProfRunState state;
    ProfClock clock;
    ProfSampleSource sample_source;
    uint64_t started_at, taken_at; /* ns since 1970 */
    uint64_t elapsed;              /* the time covered, ns */

    ProfOverhead overhead;

    /* For a run from a CSV file that left things out. A missing pid is -1, and a missing `taken_at`
     * 0. A date that could not be parsed is kept as it was written. */
    bool lacks_state, lacks_elapsed;
    char taken_as_written[48];

    /* For turning the segment's ticks into time. */
    uint64_t start_ticks, end_ticks, tick_rate;
    uint64_t fixed_rate; /* as in the header; only while the segment is being read */
    uint64_t from_ticks; /* the last reset, or the start */

    ProfLoss *losses;
    size_t loss_count;
} ProfRun;

/* False if memory ran out. Adding a count of 0 does nothing. */
bool prof_run_add_loss(ProfRun *run, ProfLossCause cause, const char *name, uint64_t count);

/* A copy that is in no list. NULL if memory ran out. */
ProfRun *prof_run_copy(const ProfRun *run);
void prof_run_free(ProfRun *run);
