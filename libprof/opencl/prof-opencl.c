/* The entry point of libprof-opencl: prof_cl_event(), which goes to the layer if that is loaded. */
#include "prof-opencl.h"

#include "opencl/events.h"
#include "record/plugin/device-api.h"

#include <errno.h>

cl_icd_dispatch prof_driver = {
    .clGetCommandQueueInfo = clGetCommandQueueInfo,
    .clGetDeviceIDs = clGetDeviceIDs,
    .clGetDeviceInfo = clGetDeviceInfo,
    .clGetEventInfo = clGetEventInfo,
    .clGetEventProfilingInfo = clGetEventProfilingInfo,
    .clGetPlatformInfo = clGetPlatformInfo,
    .clReleaseEvent = clReleaseEvent,
    .clRetainEvent = clRetainEvent,
};

__attribute__((constructor)) static void announce(void)
{
    prof_private_expect_names();
}

void prof_cl_event(cl_event event, const char *name)
{
    if (!prof_is_on_())
        return;
    int saved_errno = errno;
    ProfClEventFunc layer = prof_private_get_layer();
    if (layer)
        layer(event, name);
    else
        prof_event_record(event, name, NULL);
    errno = saved_errno;
}
