/* The hooks in which finished commands are collected: where the host waits for a device, or
 * releases a queue or context that our events keep alive. */
#include "opencl/collector.h"
#include "opencl/layer/hooks.h"
#include "opencl/layer/queues.h"

static void collect_context_of(cl_command_queue handle)
{
    ProfQueueInfo queue;
    if (prof_queue_get(handle, &queue))
        prof_collector_collect(queue.context);
}

static cl_int hook_clFinish(cl_command_queue queue)
{
    prof_private_begin("clFinish");
    cl_int error = prof_driver.clFinish(queue);
    prof_private_end("clFinish");
    collect_context_of(queue);
    return error;
}

static cl_int hook_clWaitForEvents(cl_uint count, const cl_event *events)
{
    prof_private_begin("clWaitForEvents");
    cl_int error = prof_driver.clWaitForEvents(count, events);
    prof_private_end("clWaitForEvents");
    cl_context context;
    if (error == CL_SUCCESS &&
        prof_driver.clGetEventInfo(*events, CL_EVENT_CONTEXT, sizeof(cl_context), &context, NULL) ==
            CL_SUCCESS)
        prof_collector_collect(context);
    return error;
}

static cl_int hook_clReleaseCommandQueue(cl_command_queue queue)
{
    collect_context_of(queue);
    return prof_driver.clReleaseCommandQueue(queue);
}

static cl_int hook_clReleaseContext(cl_context context)
{
    prof_collector_collect(context);
    return prof_driver.clReleaseContext(context);
}

void prof_hook_waits(cl_icd_dispatch *table)
{
    PROF_HOOK(table, clFinish);
    PROF_HOOK(table, clWaitForEvents);
    PROF_HOOK(table, clReleaseCommandQueue);
    PROF_HOOK(table, clReleaseContext);
}
