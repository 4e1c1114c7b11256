#include "opencl/command-results.h"

#include "opencl/completion.h"
#include "opencl/devices.h"
#include "opencl/iteration-sums.h"

/* How far a driver's figure may exceed the time that the host saw pass, and still be believed. */
#define SLACK_NS UINT64_C(60000000000)

static bool is_possible(const ProfCommandTimes *times, uint64_t from, uint64_t to, double rate)
{
    if (from == 0 || from > to)
        return false;
    return to - from <= SLACK_NS ||
           (double)(to - from - SLACK_NS) <=
               (double)(int64_t)(times->seen_finished - times->before_call) / rate;
}

/* The marker can be over before the command's own event is stamped QUEUED. */
static void start_at_marker(ProfCommandTimes *times, cl_event marker)
{
    times->start = prof_event_ask_timestamp(marker, CL_PROFILING_COMMAND_END);
    times->queued = times->queued < times->start ? times->queued : times->start;
}

/* `end` is 0 if it has yet to be asked for. */
static ProfLossCause read_times(ProfCommand *command, cl_ulong end)
{
    if (command->needs_marker && !command->marker)
        return PROF_LOSS_CL_EXTENSION;
    cl_event event = command->event;
    ProfCommandTimes times = {
        .queued = prof_event_ask_timestamp(event, CL_PROFILING_COMMAND_QUEUED),
        .start = prof_event_ask_timestamp(event, CL_PROFILING_COMMAND_START),
        .end = end ? end : prof_event_ask_timestamp(event, CL_PROFILING_COMMAND_END),
        .before_call = command->before_call,
        .after_call = command->after_call,
        .queue = command->queue.tag};
    if (command->marker)
        start_at_marker(&times, command->marker);
    times.seen_finished = command->was_blocking ? command->after_call : prof_private_now();
    double rate = prof_private_ticks_per_ns(times.seen_finished);

    /* Rusticl 22 answers with these constants. */
    bool is_placeholder = times.queued == 0 && times.start == 2 && times.end == 3;
    if (is_placeholder || !is_possible(&times, times.start, times.end, rate))
        return PROF_LOSS_DEVICE_BAD_TIMES;
    if (!is_possible(&times, times.queued, times.start, rate))
        times.queued = 0;
    ProfDevice *device = prof_device_get(command->queue.device, command->queue.whole_device);
    if (!device)
        return PROF_LOSS_MEMORY;

    ProfCommandRecord *record = &command->record;
    record->track = device->track;
    command->device = device;
    command->device_start = times.start;
    record->queue_tag = command->queue.tag;
    record->begin = prof_device_clock_place(&device->clock, &times, rate);
    record->values[PROF_VALUE_TIME] = times.end - times.start;
    record->values[PROF_VALUE_QUEUE_WAIT] =
        times.queued ? times.start - times.queued : PROF_NO_VALUE;
    return 0;
}

bool prof_command_has_finished(const ProfCommand *command)
{
    return prof_completion_ask(command, false, &(cl_ulong){0}) <= CL_COMPLETE;
}

bool prof_command_try_to_finish(ProfCommand *command, bool is_urgent)
{
    cl_ulong end;
    cl_int status = prof_completion_ask(command, is_urgent, &end);
    if (status > CL_COMPLETE)
        return false;
    command->loss = status < CL_COMPLETE ? PROF_LOSS_DEVICE_FAILED : read_times(command, end);
    prof_driver.clReleaseEvent(command->event);
    if (command->marker)
        prof_driver.clReleaseEvent(command->marker);
    return true;
}

void prof_command_record(ProfCommand *command, bool is_provisional)
{
    ProfCommandRecord *record = &command->record;
    bool is_current = record->generation == prof_private_generation();
    if (command->loss) {
        if (is_current)
            prof_private_count_loss(command->loss, record->name);
        for (int i = 0; i < PROF_VALUE_COUNT; i++)
            record->values[i] = PROF_NO_VALUE;
    } else {
        if (is_current && record->values[PROF_VALUE_QUEUE_WAIT] == PROF_NO_VALUE)
            prof_private_count_loss(PROF_LOSS_DEVICE_BAD_QUEUE_TIME, record->name);
        prof_private_add_command(record, is_provisional);
        prof_iteration_sums_add(record);
    }
    prof_iteration_sums_release(record);
    prof_private_count_pending(-1);
}
