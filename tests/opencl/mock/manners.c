/* What the mock does when it is asked about an event, in the manner of a real driver. */
#include "objects.h"

#include <stdlib.h>

// NOLINTBEGIN(misc-unused-parameters)

static cl_icd_dispatch plain;

/* One at a time is enough for the tests. */
static struct Callback {
    cl_event event;
    void (*function)(cl_event, cl_int, void *);
    void *data;
} * awaited;

static cl_int status_of(cl_event event)
{
    cl_int status;
    plain.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status;
}

static void run_callback(void)
{
    struct Callback *callback = __atomic_exchange_n(&awaited, NULL, __ATOMIC_ACQ_REL);
    if (callback) {
        callback->function(callback->event, status_of(callback->event), callback->data);
        plain.clReleaseEvent(callback->event);
    }
    free(callback);
}

static cl_event event_with_callback;

static cl_int set_callback(cl_event event, cl_int status,
                           void (*function)(cl_event, cl_int, void *), void *data)
{
    if (!function || status > CL_SUBMITTED)
        return CL_INVALID_VALUE;
    struct Callback *callback = malloc(sizeof *callback);
    *callback = (struct Callback){event, function, data};
    plain.clRetainEvent(event);
    __atomic_store_n(&awaited, callback, __ATOMIC_RELEASE);
    __atomic_store_n(&event_with_callback, event, __ATOMIC_RELEASE);
    return CL_SUCCESS;
}

static void update_status(cl_event event)
{
    if (control.manner == MOCK_LIKE_INTEL_GPU && status_of(event) <= CL_COMPLETE &&
        event == __atomic_load_n(&event_with_callback, __ATOMIC_ACQUIRE))
        run_callback();
}

static cl_int get_event_info(cl_event event, QUESTION)
{
    if (what == CL_EVENT_COMMAND_EXECUTION_STATUS) {
        update_status(event);
        if (control.manner != MOCK_LIKE_POCL && status_of(event) > CL_COMPLETE)
            __atomic_add_fetch(&control.flushes, 1, __ATOMIC_RELAXED);
    }
    return plain.clGetEventInfo(event, what, size, value, size_ret);
}

static cl_int get_event_times(cl_event event, QUESTION)
{
    __atomic_add_fetch(&control.timestamp_questions, 1, __ATOMIC_RELAXED);
    update_status(event);
    cl_bool ends_failures =
        control.manner == MOCK_LIKE_AMD || control.manner == MOCK_LIKE_INTEL_GPU;
    if (status_of(event) >= CL_COMPLETE || !ends_failures)
        return plain.clGetEventProfilingInfo(event, what, size, value, size_ret);
    /* AMD's stamps the moment of the failure. Intel's gives what it has, which is nothing. */
    *(cl_ulong *)value = control.manner == MOCK_LIKE_AMD ? 1000 : 0;
    return CL_SUCCESS;
}

const char *mock_platform_name(void)
{
    static const char *const names[] = {[MOCK_UNKNOWN] = "MOCK",
                                        [MOCK_LIKE_POCL] = "Portable Computing Language",
                                        [MOCK_LIKE_AMD] = "AMD Accelerated Parallel Processing",
                                        [MOCK_LIKE_INTEL_GPU] = "Intel(R) OpenCL Graphics"};
    return names[control.manner];
}

void mock_add_manners(void)
{
    plain = dispatch;
    dispatch.clGetEventInfo = get_event_info;
    dispatch.clGetEventProfilingInfo = get_event_times;
    dispatch.clSetEventCallback = set_callback;
    control.run_callback = run_callback;
}
// NOLINTEND(misc-unused-parameters)
