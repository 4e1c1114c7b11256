/* How a test steers the mock driver, which it gets by asking for the extension "clControlMOCK". */
#pragma once

#include <CL/cl.h>
#include <stdint.h>

#define MOCK_CONTROL "clControlMOCK"
#define MOCK_DRIFT 100e-6
#define MOCK_PIXEL_BYTES 4
#define MOCK_OBJECT_BYTES 1000

typedef enum {
    MOCK_SUCCEEDS,
    MOCK_ZERO_START,
    MOCK_END_BEFORE_START,
    MOCK_LASTS_A_YEAR,
    MOCK_PLACEHOLDER_TIMES,
    MOCK_ZERO_QUEUED,
    MOCK_FAILS,
    MOCK_IS_REFUSED,
    MOCK_NULL_EVENT,
    MOCK_NEVER_ENDS, /* until the next clFinish */
} MockFate;

/* The last two follow ROCm/clr and intel/compute-runtime. On all but PoCL, asking for the status of
 * an unfinished command flushes. */
typedef enum {
    MOCK_UNKNOWN,        /* a failed command has no timestamps */
    MOCK_LIKE_POCL,      /* the same */
    MOCK_LIKE_AMD,       /* it has an END */
    MOCK_LIKE_INTEL_GPU, /* it has zeroes, and any question about an event runs its callback */
} MockManner;

/* Enqueue calls take only integers and pointers, so one signature stands for all. */
typedef uintptr_t MockWord;
#define MOCK_MAX_WORDS 14
#define MOCK_PARAMETERS                                                                 \
    MockWord a, MockWord b, MockWord c, MockWord d, MockWord e, MockWord f, MockWord g, \
        MockWord h, MockWord i, MockWord j, MockWord k, MockWord l, MockWord m, MockWord n

typedef struct {
    /* For the commands that follow, by the device's clock. */
    MockFate fate;
    uint64_t wait_ns, duration_ns;
    cl_bool is_serial; /* each waits for the one before, and a blocking read does block */

    MockManner manner; /* for the queues that follow */
    size_t event_at;   /* unless 0, the mock has any clEnqueue extension, with its event there */
    cl_bool refuses_profiling;
    cl_bool hangs; /* in every question about an event, as a wedged driver does */

    /* Of the last command. Its start is by CLOCK_MONOTONIC. */
    MockWord arguments[MOCK_MAX_WORDS];
    uint64_t true_start;

    int live_events, live_queues;
    int flushes, timestamp_questions;

    void (*run_callback)(void); /* as the driver's own thread would */
} MockControl;
