/* What prof-probe finds out for `prof-cli doctor`. The two share it as memory, so that the doctor
 * can follow the probe's progress, and still has the last step after a hang or a crash. */
#pragma once

#include <stdint.h>

#define PROF_PROBE_FD 3
#define PROF_PROBE_TEXT_SIZE 256
#define PROF_PROBE_MAX_DEVICES 64

/* Few enough for a ring of the default size. */
#define PROF_PROBE_MAX_COMMANDS 4000

/* Launched on a queue without profiling and with no event, as most programs do. */
#define PROF_PROBE_PLAIN_KERNEL "plain"
#define PROF_PROBE_PLAIN_LAUNCHES 500

typedef enum {
    PROF_PROBE_LIST,     /* fills in the loader and the devices */
    PROF_PROBE_COMMANDS, /* runs commands on one device, and notes what their events say */
    PROF_PROBE_COST,     /* times an empty kernel on one device */
} ProfProbeTask;

/* The commands of one round, in order. */
typedef enum {
    PROF_PROBE_WRITE,
    PROF_PROBE_LONG_KERNEL,
    PROF_PROBE_COPY,
    PROF_PROBE_SHORT_KERNEL,
    PROF_PROBE_READ,
    PROF_PROBE_TYPE_COUNT,
} ProfProbeType;

#define PROF_PROBE_QUEUES 2

typedef struct {
    const char *name; /* under which libprof should record it */
    unsigned queue;   /* both are in order */
    uint64_t bytes;   /* 0 for a kernel */
} ProfProbeTypeInfo;

static inline ProfProbeTypeInfo prof_probe_type_info(ProfProbeType type)
{
    static const ProfProbeTypeInfo types[] = {
        [PROF_PROBE_WRITE] = {"clEnqueueWriteBuffer", 0, 65536},
        [PROF_PROBE_LONG_KERNEL] = {"long_work", 0, 0},
        [PROF_PROBE_COPY] = {"clEnqueueCopyBuffer", 0, 4},
        [PROF_PROBE_SHORT_KERNEL] = {"short_work", 1, 0},
        [PROF_PROBE_READ] = {"clEnqueueReadBuffer", 1, 4096},
    };
    return types[type];
}

/* By both of the clocks that libprof may choose. */
typedef struct {
    uint64_t counter, ns;
} ProfProbeMoment;

typedef struct {
    ProfProbeMoment before_call, after_call, seen_finished;
    uint64_t queued, submitted, start, end; /* the device's ns; 0 if the driver has none */
} ProfProbeCommand;

typedef struct {
    char name[PROF_PROBE_TEXT_SIZE], platform[PROF_PROBE_TEXT_SIZE];
    char version[PROF_PROBE_TEXT_SIZE], driver[PROF_PROBE_TEXT_SIZE];
    uint64_t resolution_ns;
} ProfProbeDevice;

typedef struct {
    /* Written by the doctor. */
    char release[32];
    uint32_t task, device;

    /* The rest is written by the probe. */
    uint32_t steps; /* how many calls it has begun */
    uint32_t is_done;
    char step[PROF_PROBE_TEXT_SIZE];  /* the latest of them */
    char error[PROF_PROBE_TEXT_SIZE]; /* why it gave up */

    char loader[4096]; /* empty if there is none; `error` then says why */
    uint32_t device_count;
    ProfProbeDevice devices[PROF_PROBE_MAX_DEVICES];

    double batched_ns, awaited_ns; /* for one launch of many, and for one with its clFinish */

    uint32_t shows_profiling; /* on the queue that did not ask for it */
    uint32_t command_count;   /* whole rounds, so a command's place gives its type */
    ProfProbeCommand commands[PROF_PROBE_MAX_COMMANDS];
} ProfProbeResults;
