#include "opencl/completion.h"

#include "base/atomics.h"
#include "opencl/awaited-callbacks.h"

#define DRAINED_SLOTS 1024

/* A queue can lose its slot to another, and then waits for its next note. Relaxed is enough: if two
 * notes mix, the worst is one question that came too early. */
static struct {
    uint32_t queue;
    uint64_t ticks;
} drained[DRAINED_SLOTS];

void prof_completion_note_drained(uint32_t queue, uint64_t ticks)
{
    typeof(*drained) *slot = &drained[queue % DRAINED_SLOTS];
    if (prof_load(slot->queue) == queue && prof_load(slot->ticks) > ticks)
        return;
    prof_store(slot->ticks, ticks);
    prof_store(slot->queue, queue);
}

static bool must_be_over(const ProfCommand *command)
{
    typeof(*drained) *slot = &drained[command->queue.tag % DRAINED_SLOTS];
    return command->was_blocking || (prof_load(slot->queue) == command->queue.tag &&
                                     command->after_call <= prof_load(slot->ticks));
}

bool prof_completion_may_hide_failure(const ProfCommand *command)
{
    return command->queue.runtime == PROF_RUNTIME_OTHER;
}

static cl_int ask_status(cl_event event)
{
    cl_int status = CL_COMPLETE;
    cl_int error = prof_driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                              sizeof status, &status, NULL);
    return error == CL_SUCCESS ? status : error;
}

cl_int prof_completion_ask(const ProfCommand *command, bool is_urgent, cl_ulong *end)
{
    *end = 0;
    /* On these two the status is safe to ask for. PoCL has an END only after a success. */
    if (command->queue.runtime == PROF_RUNTIME_POCL)
        *end = prof_event_ask_timestamp(command->event, CL_PROFILING_COMMAND_END);
    if (command->queue.runtime == PROF_RUNTIME_POCL ||
        command->queue.runtime == PROF_RUNTIME_OCLGRIND)
        return *end > 0 ? CL_COMPLETE : ask_status(command->event);

    bool is_intel_gpu = command->queue.runtime == PROF_RUNTIME_INTEL_GPU;
    if (is_intel_gpu && !is_urgent && prof_callback_is_awaited(command->event))
        return CL_RUNNING;

    cl_int error = prof_driver.clGetEventProfilingInfo(command->event, CL_PROFILING_COMMAND_END,
                                                       sizeof *end, end, NULL);
    if (error != CL_SUCCESS)
        *end = 0;
    /* Some drivers succeed with a zero while a command runs, but Intel's for GPUs never does. */
    bool seems_over =
        error == CL_SUCCESS ? *end > 0 || is_intel_gpu : error != CL_PROFILING_INFO_NOT_AVAILABLE;
    return seems_over || must_be_over(command) ? ask_status(command->event) : CL_RUNNING;
}
