/* The calls in which the host waits for a device, or lets go of what our events keep alive. */
#include "opencl/collector.h"
#include "opencl/layer/hooks.h"
#include "prof.h"

static cl_int hook_clFinish(cl_command_queue queue)
{
    prof_begin("clFinish");
    cl_int error = prof_driver.clFinish(queue);
    prof_end("clFinish");
    prof_collector_harvest();
    return error;
}

static cl_int hook_clWaitForEvents(cl_uint count, const cl_event *events)
{
    prof_begin("clWaitForEvents");
    cl_int error = prof_driver.clWaitForEvents(count, events);
    prof_end("clWaitForEvents");
    prof_collector_harvest();
    return error;
}

static cl_int hook_clReleaseCommandQueue(cl_command_queue queue)
{
    prof_collector_harvest();
    return prof_driver.clReleaseCommandQueue(queue);
}

static cl_int hook_clReleaseContext(cl_context context)
{
    prof_collector_harvest();
    return prof_driver.clReleaseContext(context);
}

void prof_hook_waits(cl_icd_dispatch *table)
{
    PROF_HOOK(table, clFinish);
    PROF_HOOK(table, clWaitForEvents);
    PROF_HOOK(table, clReleaseCommandQueue);
    PROF_HOOK(table, clReleaseContext);
}
