/* What every enqueue hook does around the driver's call. */
#pragma once

#include "opencl/command.h"

#define PROF_ENQUEUE_NAME_SIZE 80

typedef struct {
    ProfCommand command;
    const char *call;
    const char *zone;        /* the name of the call's own */
    cl_kernel kernel;        /* (nullable) a hook that launches one sets it */
    cl_event *callers_event; /* where the program wants the event (nullable) */
    bool is_on;
    bool is_skipped; /* a pause leaves the command out, and the program wants its event */
    char spare_name[PROF_ENQUEUE_NAME_SIZE];
} ProfCapture;

/* Returns where the driver is to put the event. `call` must stay as it is for good. */
cl_event *prof_capture_begin(ProfCapture *capture, const char *call, ProfKind kind,
                             cl_command_queue queue, cl_bool is_blocking, cl_event *event);

/* Comes right after the driver's call. If it returns true there is a command, whose name, variant,
 * bytes and direction the hook may fill in before prof_capture_end(). */
bool prof_capture_returned(ProfCapture *capture, cl_int error);

void prof_capture_end(ProfCapture *capture);

/* The whole body of a hook whose parameters include `queue` and `event`. The rest of the driver's
 * arguments come last. `bytes` is evaluated only once the driver has accepted them. */
#define PROF_CAPTURE(call, kind, is_blocking, bytes, ...)                                  \
    ProfCapture capture;                                                                   \
    cl_event *slot = prof_capture_begin(&capture, #call, kind, queue, is_blocking, event); \
    cl_int error = prof_driver.call(queue, __VA_ARGS__, slot);                             \
    if (prof_capture_returned(&capture, error)) {                                          \
        capture.command.record.values[PROF_VALUE_BYTES] = (bytes);                         \
        prof_capture_end(&capture);                                                        \
    }                                                                                      \
    return error

/* The last parameters of nearly every enqueue call. */
#define PROF_WAITS_AND_EVENT cl_uint wait_count, const cl_event *waits, cl_event *event
#define PROF_WAITS wait_count, waits
