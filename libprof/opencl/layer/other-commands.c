/* The commands that neither launch an OpenCL kernel nor move memory. The dispatch table's slots for
 * Direct3D exist only on Windows, and clEnqueueBarrier and clEnqueueWaitForEvents have no event. */
#include "opencl/layer/capture.h"
#include "opencl/layer/errors.h"
#include "opencl/layer/hooks.h"
#include "opencl/layer/memory.h"

#define COMMAND(call, ...) PROF_CAPTURE(call, PROF_KIND_COMMAND, false, PROF_NO_VALUE, __VA_ARGS__)

static cl_int hook_clEnqueueNativeKernel(cl_command_queue queue, void (*function)(void *),
                                         void *arguments, size_t size, cl_uint count,
                                         const cl_mem *objects, const void **places,
                                         PROF_WAITS_AND_EVENT)
{
    PROF_CAPTURE(clEnqueueNativeKernel, PROF_KIND_KERNEL, false, PROF_NO_VALUE, function, arguments,
                 size, count, objects, places, PROF_WAITS);
}

static cl_int hook_clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
    /* A NULL event is an error, which passing our own event would hide. */
    if (!event) {
        cl_int error = prof_driver.clEnqueueMarker(queue, NULL);
        if (error != CL_SUCCESS)
            prof_error_count("clEnqueueMarker", error, NULL);
        return error;
    }
    ProfCapture capture;
    cl_int error = prof_driver.clEnqueueMarker(
        queue,
        prof_capture_begin(&capture, "clEnqueueMarker", PROF_KIND_COMMAND, queue, false, event));
    if (prof_capture_returned(&capture, error))
        prof_capture_end(&capture);
    return error;
}

static cl_int hook_clEnqueueMarkerWithWaitList(cl_command_queue queue, PROF_WAITS_AND_EVENT)
{
    COMMAND(clEnqueueMarkerWithWaitList, PROF_WAITS);
}

static cl_int hook_clEnqueueBarrierWithWaitList(cl_command_queue queue, PROF_WAITS_AND_EVENT)
{
    COMMAND(clEnqueueBarrierWithWaitList, PROF_WAITS);
}

static cl_int enqueue_free(cl_command_queue queue, cl_uint count, void **pointers,
                           void (*release)(cl_command_queue, cl_uint, void **, void *), void *data,
                           PROF_WAITS_AND_EVENT)
{
    COMMAND(clEnqueueSVMFree, count, pointers, release, data, PROF_WAITS);
}

/* With a callback, the program frees the blocks itself. */
static cl_int hook_clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void **pointers,
                                    void (*release)(cl_command_queue, cl_uint, void **, void *),
                                    void *data, PROF_WAITS_AND_EVENT)
{
    cl_int error = enqueue_free(queue, count, pointers, release, data, PROF_WAITS, event);
    for (cl_uint i = 0; error == CL_SUCCESS && !release && pointers && i < count; i++)
        prof_memory_free_block(pointers[i]);
    return error;
}

#define SHARING_HOOK(call)                                                                  \
    static cl_int hook_##call(cl_command_queue queue, cl_uint count, const cl_mem *objects, \
                              PROF_WAITS_AND_EVENT)                                         \
    {                                                                                       \
        COMMAND(call, count, objects, PROF_WAITS);                                          \
    }

SHARING_HOOK(clEnqueueAcquireGLObjects)
SHARING_HOOK(clEnqueueReleaseGLObjects)
SHARING_HOOK(clEnqueueAcquireEGLObjectsKHR)
SHARING_HOOK(clEnqueueReleaseEGLObjectsKHR)

void prof_hook_other_commands(cl_icd_dispatch *table)
{
    PROF_HOOK(table, clEnqueueNativeKernel);
    PROF_HOOK(table, clEnqueueMarker);
    PROF_HOOK(table, clEnqueueMarkerWithWaitList);
    PROF_HOOK(table, clEnqueueBarrierWithWaitList);
    PROF_HOOK(table, clEnqueueSVMFree);
    PROF_HOOK(table, clEnqueueAcquireGLObjects);
    PROF_HOOK(table, clEnqueueReleaseGLObjects);
    PROF_HOOK(table, clEnqueueAcquireEGLObjectsKHR);
    PROF_HOOK(table, clEnqueueReleaseEGLObjectsKHR);
}
