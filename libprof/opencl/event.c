#include "prof-opencl.h"

#include "opencl/collector.h"
#include "opencl/command-types.h"
#include "segment/atomics.h"

#include <errno.h>

static void explain_profiling_once(void)
{
    static bool has_explained;
    bool expected = false;
    if (prof_swap_if(has_explained, expected, true))
        prof_private_warn("prof_cl_event cannot time commands on a queue without profiling. Create "
                          "the queue with CL_QUEUE_PROFILING_ENABLE in its properties");
}

/* A user event has no queue. */
static bool ask_about_queue(cl_event event, cl_device_id *device,
                            cl_command_queue_properties *properties)
{
    cl_command_queue queue = NULL;
    return event &&
           clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, NULL) ==
               CL_SUCCESS &&
           queue &&
           clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), device, NULL) ==
               CL_SUCCESS &&
           clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof *properties, properties,
                                 NULL) == CL_SUCCESS;
}

static void follow(cl_event event, const char *name)
{
    cl_command_type code = 0;
    if (event)
        clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof code, &code, NULL);
    ProfCommandType type = prof_command_type(code);
    ProfCommand command = {.event = event, .kind = type.kind};
    if (!prof_private_note_origin(name ? name : type.call, &command.origin))
        return;

    cl_command_queue_properties properties = 0;
    bool has_queue = ask_about_queue(event, &command.device, &properties);
    if (has_queue && !(properties & CL_QUEUE_PROFILING_ENABLE)) {
        explain_profiling_once();
        prof_private_count_loss(PROF_LOSS_CL_NO_PROFILING, &command.origin);
    } else if (has_queue && clRetainEvent(event) == CL_SUCCESS) {
        prof_collector_add(&command);
    } else {
        prof_private_count_loss(PROF_LOSS_CL_BAD_EVENT, &command.origin);
    }
}

void prof_cl_event(cl_event event, const char *name)
{
    if (!prof_is_on_())
        return;
    int saved_errno = errno;
    follow(event, name);
    errno = saved_errno;
}
