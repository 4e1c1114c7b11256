/* Steers the mock for a program that knows nothing of it, such as the doctor's probe. With
 * MOCK_FAULT set, the mock runs one command at a time as a device does, and has the named fault. */
#include "objects.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// NOLINTBEGIN(misc-unused-parameters)

static cl_icd_dispatch sound;

__attribute__((noreturn)) static void hang(void *object)
{
    for (;;)
        pause();
}

static cl_int crash(void *object)
{
    fputs("mock: \033[31mlast words\n", stderr);
    signal(SIGSEGV, SIG_DFL); /* a sanitizer would exit instead */
    return raise(SIGSEGV);
}

static cl_int refuse(void *object)
{
    return CL_OUT_OF_RESOURCES;
}

static cl_int retain_most(cl_event event)
{
    static int calls;
    return ++calls == 7 ? CL_OUT_OF_HOST_MEMORY : sound.clRetainEvent(event);
}

static cl_int get_fast_times(cl_event event, QUESTION)
{
    cl_int error = sound.clGetEventProfilingInfo(event, what, size, value, size_ret);
    if (error == CL_SUCCESS)
        *(cl_ulong *)value *= 40;
    return error;
}

static cl_int get_changing_times(cl_event event, QUESTION)
{
    static cl_ulong calls;
    cl_int error = sound.clGetEventProfilingInfo(event, what, size, value, size_ret);
    if (error == CL_SUCCESS && what == CL_PROFILING_COMMAND_END)
        *(cl_ulong *)value += __atomic_add_fetch(&calls, 1, __ATOMIC_RELAXED) / 4;
    return error;
}

static cl_int launch_slowly(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                            const size_t *offset, const size_t *global, const size_t *local,
                            cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    if (event)
        usleep(300);
    return sound.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                        wait_count, waits, event);
}

static cl_int get_fewer_devices(cl_platform_id id, cl_device_type type, cl_uint room,
                                cl_device_id *ids, cl_uint *count)
{
    cl_int error = sound.clGetDeviceIDs(id, type, room, ids, count);
    if (count && getenv("OPENCL_LAYERS"))
        *count = 1;
    return error;
}

void mock_add_fault(void)
{
    const char *fault = getenv("MOCK_FAULT");
    if (!fault)
        return;
    sound = dispatch;
    control.is_serial = CL_TRUE;
    control.wait_ns = 2000;
    control.duration_ns = 10000;
    if (strcmp(fault, "bad-times") == 0)
        control.fate = MOCK_PLACEHOLDER_TIMES;

    const struct {
        const char *name;
        void *slot, *function;
    } faults[] = {
        {"hangs", &dispatch.clFinish, hang},
        {"crashes", &dispatch.clBuildProgram, crash},
        {"crashes-at-once", &dispatch.clGetDeviceIDs, crash},
        {"crashes-under-the-layer", &dispatch.clRetainEvent, crash},
        {"refuses", &dispatch.clFlush, refuse},
        {"loses-an-event", &dispatch.clRetainEvent, retain_most},
        {"fast-clock", &dispatch.clGetEventProfilingInfo, get_fast_times},
        {"changing-times", &dispatch.clGetEventProfilingInfo, get_changing_times},
        {"slow-events", &dispatch.clEnqueueNDRangeKernel, launch_slowly},
        {"hides-a-device", &dispatch.clGetDeviceIDs, get_fewer_devices},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        if (strcmp(fault, faults[i].name) == 0)
            memcpy(faults[i].slot, &faults[i].function, sizeof(void *));
}
// NOLINTEND(misc-unused-parameters)
