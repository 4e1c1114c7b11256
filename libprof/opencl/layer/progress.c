/* The hooks that tell the collector when it may ask about a command: see completion.h. */
#include "opencl/awaited-callbacks.h"
#include "opencl/completion.h"
#include "opencl/events.h"
#include "opencl/layer/hooks.h"
#include "opencl/layer/queues.h"

static cl_int (*drivers_finish)(cl_command_queue queue);

/* Whatever it returns: a driver whose device is lost fails here, and so do its commands. */
static cl_int finish_and_note(cl_command_queue queue)
{
    uint64_t began = prof_private_now();
    cl_int error = drivers_finish(queue);
    prof_completion_note_drained(prof_queue_tag(queue), began);
    return error;
}

static cl_int hook_clSetEventCallback(cl_event event, cl_int status, ProfEventCallback function,
                                      void *data)
{
    cl_command_queue handle;
    ProfQueueInfo queue;
    if (prof_event_ask_queue(event, &handle) && prof_queue_lookup(handle, &queue) &&
        queue.runtime == PROF_RUNTIME_INTEL_GPU)
        return prof_callback_set(event, status, function, data);
    return prof_driver.clSetEventCallback(event, status, function, data);
}

void prof_hook_progress(cl_icd_dispatch *table)
{
    PROF_HOOK(table, clSetEventCallback);
    /* Below the hook of clFinish, so that the note is there when that collects. */
    drivers_finish = prof_driver.clFinish;
    prof_driver.clFinish = drivers_finish ? finish_and_note : NULL;
}
