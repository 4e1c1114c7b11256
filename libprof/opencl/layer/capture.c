#include "opencl/layer/capture.h"

#include "base/atomics.h"
#include "base/hash.h"
#include "base/tsan.h"
#include "opencl/busy-time.h"
#include "opencl/collector.h"
#include "opencl/late-names.h"
#include "opencl/layer/call-sites.h"
#include "opencl/layer/errors.h"
#include "opencl/layer/queues.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define MAX_CALLS 256

/* Makes "clEnqueueTask (enqueue)" once for each call, so that prof_query() and a path with the bare
 * name still mean the command. `spare` is used while another thread is making it. */
static const char *name_enqueue(const char *call, char spare[PROF_ENQUEUE_NAME_SIZE])
{
    static struct {
        const char *call;
        bool is_ready;
        char name[PROF_ENQUEUE_NAME_SIZE];
    } names[MAX_CALLS];
    for (size_t i = 0, first = prof_hash_pointer(call); i < MAX_CALLS; i++) {
        typeof(*names) *entry = &names[(first + i) % MAX_CALLS];
        const char *known = prof_load(entry->call);
        if (!known && prof_swap_if(entry->call, known, call)) {
            prof_hide_from_tsan(entry->name, sizeof entry->name);
            snprintf(entry->name, sizeof entry->name, "%s (enqueue)", known = call);
            prof_publish(entry->is_ready, true);
        }
        if (known == call && prof_acquire(entry->is_ready))
            return entry->name;
        if (known == call)
            break;
    }
    snprintf(spare, PROF_ENQUEUE_NAME_SIZE, "%s (enqueue)", call);
    return spare;
}

/* No event has this address, so it shows whether the driver wrote one. */
static cl_event unwritten(ProfCapture *capture)
{
    return (cl_event)capture;
}

cl_event *prof_capture_begin(ProfCapture *capture, const char *call, ProfKind kind,
                             cl_command_queue queue, cl_bool is_blocking, cl_event *event)
{
    ProfQueueInfo known;
    ProfRef zone;
    /* The call is a zone too. Its command is filed beside it, and not inside it. */
    capture->zone = is_blocking ? call : name_enqueue(call, capture->spare_name);
    uint64_t before_call =
        prof_queue_get(queue, &known) ? prof_private_begin_call(capture->zone, &zone) : 0;
    capture->is_on = before_call != 0;
    capture->callers_event = event;
    capture->is_skipped = !capture->is_on && event && prof_private_is_paused();
    capture->call = call;
    capture->kernel = NULL;
    if (!capture->is_on)
        return event;

    bool is_ordered = !(known.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    capture->command = (ProfCommand){
        .record = {.kind = kind, .zone = zone, .values[PROF_VALUE_BYTES] = PROF_NO_VALUE},
        .event = unwritten(capture),
        .queue = known,
        .ordered_by = is_ordered ? queue : NULL,
        .before_call = before_call,
        .was_blocking = is_blocking,
        .may_be_named = event && prof_private_expects_names(),
    };
    prof_busy_time_expect(&capture->command);
    return &capture->command.event;
}

static ProfLossCause loss_of(const ProfCapture *capture, cl_int error)
{
    /* Any other error means that nothing was enqueued. */
    if (error != CL_SUCCESS)
        return error == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST ? PROF_LOSS_DEVICE_FAILED : 0;
    if (!capture->command.event)
        return PROF_LOSS_CL_BAD_EVENT;
    return capture->command.queue.properties & CL_QUEUE_PROFILING_ENABLE
               ? 0
               : PROF_LOSS_CL_NO_PROFILING;
}

bool prof_capture_returned(ProfCapture *capture, cl_int error)
{
    if (capture->is_skipped && error == CL_SUCCESS && prof_private_expects_names())
        prof_late_names_skip(*capture->callers_event);
    ProfCommand *command = &capture->command;
    if (capture->is_on) {
        command->after_call = prof_private_now();
        prof_private_end(capture->zone);
    }
    if (error != CL_SUCCESS)
        prof_error_count(capture->call, error, capture->kernel);
    if (!capture->is_on)
        return false;

    if (command->event == unwritten(capture))
        command->event = NULL;
    else if (capture->callers_event)
        *capture->callers_event = command->event;

    ProfLossCause loss = loss_of(capture, error);
    if (loss || error != CL_SUCCESS)
        prof_busy_time_give_up(command);
    if (!loss)
        return error == CL_SUCCESS;
    prof_private_count_loss(loss, prof_private_name(capture->call));
    if (loss == PROF_LOSS_CL_NO_PROFILING && !capture->callers_event)
        prof_driver.clReleaseEvent(command->event);
    return false;
}

/* For the calls whose name settles it. An extension's are named in the same way. */
static ProfDirection direction_of(const char *call)
{
    if (strstr(call, "Write"))
        return PROF_DIRECTION_TO_DEVICE;
    if (strstr(call, "Read"))
        return PROF_DIRECTION_TO_HOST;
    return strstr(call, "Copy") || strstr(call, "Fill") || strstr(call, "Memset")
               ? PROF_DIRECTION_ON_DEVICE
               : PROF_DIRECTION_NONE;
}

void prof_capture_end(ProfCapture *capture)
{
    int saved_errno = errno;
    ProfCommand *command = &capture->command;
    if (!command->record.name)
        command->record.name = prof_private_name(capture->call);
    if (command->record.kind == PROF_KIND_TRANSFER && !command->record.direction)
        command->record.direction = direction_of(capture->call);
    if (prof_call_sites_are_on)
        command->record.site = prof_call_site_here();
    if (!capture->callers_event || prof_driver.clRetainEvent(command->event) == CL_SUCCESS) {
        prof_collector_add(command);
    } else {
        prof_private_count_loss(PROF_LOSS_CL_BAD_EVENT, command->record.name);
        prof_busy_time_give_up(command);
    }
    if (command->was_blocking)
        prof_collector_collect(command->queue.context);
    errno = saved_errno;
}
