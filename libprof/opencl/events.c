#include "opencl/events.h"

#include "base/atomics.h"
#include "opencl/collector.h"
#include "opencl/command-types.h"

bool prof_event_ask_queue(cl_event event, cl_command_queue *queue)
{
    *queue = NULL;
    return event &&
           prof_driver.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue),
                                      queue, NULL) == CL_SUCCESS &&
           *queue;
}

cl_command_type prof_event_ask_type(cl_event event)
{
    cl_command_type type = 0;
    if (event)
        prof_driver.clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    return type;
}

static void explain_profiling_once(void)
{
    static bool has_explained;
    if (!prof_exchange(has_explained, true))
        prof_private_warn("prof_cl_event cannot time commands on a queue without profiling. Create "
                          "the queue with CL_QUEUE_PROFILING_ENABLE in its properties");
}

void prof_event_follow(cl_event event, const char *name)
{
    ProfCommandType type = prof_command_type(prof_event_ask_type(event));
    ProfCommand command = {
        .event = event, .record = {.kind = type.kind, .values[PROF_VALUE_BYTES] = PROF_NO_VALUE}};
    if (!prof_private_note_zone(&command.record.zone))
        return;
    command.after_call = prof_private_now();
    command.record.name = prof_private_name(name        ? name
                                            : type.call ? type.call
                                                        : "(OpenCL command)");

    cl_command_queue queue;
    bool has_queue = prof_event_ask_queue(event, &queue) && prof_queue_ask(queue, &command.queue);
    if (has_queue && !(command.queue.properties & CL_QUEUE_PROFILING_ENABLE)) {
        explain_profiling_once();
        prof_private_count_loss(PROF_LOSS_CL_NO_PROFILING, command.record.name);
    } else if (has_queue && prof_driver.clRetainEvent(event) == CL_SUCCESS) {
        prof_collector_add(&command);
    } else {
        prof_private_count_loss(PROF_LOSS_CL_BAD_EVENT, command.record.name);
    }
}
