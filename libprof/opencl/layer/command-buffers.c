#include "opencl/layer/command-buffers.h"

#include "opencl/late-names.h"
#include "opencl/layer/capture.h"
#include "opencl/layer/extension-commands.h"
#include "opencl/layer/handle-table.h"
#include "opencl/layer/queues.h"

/* Far below the collector's limit, past which it would drop a command but not its marker. */
#define MAX_PENDING_WITH_MARKERS 65536

/* The parameters of clEnqueueCommandBufferKHR. */
enum {
    QUEUE_COUNT,
    QUEUES,
    BUFFER,
    WAIT_COUNT,
    WAITS,
    EVENT,
};

/* NULL unless there is exactly one. */
static cl_command_queue only_queue(ProfWord count, ProfWord queues)
{
    return (cl_uint)count == 1 && queues ? *(cl_command_queue *)queues : NULL;
}

/* PoCL 3.1 gives a wrong answer if it is asked for a buffer's queue later. */
static ProfWord remember(ProfWord buffer, ProfWord count, ProfWord queues)
{
    if (buffer) {
        cl_command_queue queue = only_queue(count, queues);
        prof_handle_table_put(PROF_HANDLES_COMMAND_BUFFERS, (void *)buffer, &queue, sizeof queue);
    }
    return buffer;
}

ProfWord prof_command_buffer_create(const ProfExtension *extension, ProfWord *words)
{
    return remember(prof_extension_call(extension, words), words[0], words[1]);
}

ProfWord prof_command_buffer_remap(const ProfExtension *extension, ProfWord *words)
{
    return remember(prof_extension_call(extension, words), words[2], words[3]);
}

static cl_command_queue find_queue(const ProfWord *words)
{
    cl_command_queue queue = NULL;
    if ((cl_uint)words[QUEUE_COUNT] > 0)
        return only_queue(words[QUEUE_COUNT], words[QUEUES]);
    prof_handle_table_get(PROF_HANDLES_COMMAND_BUFFERS, (void *)words[BUFFER], &queue,
                          sizeof queue);
    return queue;
}

/* A marker ends as the next command begins only on an in-order queue. */
static bool can_use_marker(const ProfQueueInfo *queue)
{
    return !(queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) && prof_private_start() &&
           prof_private_count_pending(0) < MAX_PENDING_WITH_MARKERS;
}

static ProfWord enqueue_untimed(const ProfExtension *extension, ProfWord *words)
{
    ProfWord result = prof_extension_enqueue_untimed(extension, words);
    if ((cl_int)result == CL_SUCCESS && words[EVENT] && prof_private_expects_names())
        prof_late_names_skip(*(cl_event *)words[EVENT]);
    return result;
}

ProfWord prof_command_buffer_enqueue(const ProfExtension *extension, ProfWord *words)
{
    cl_command_queue handle = find_queue(words);
    ProfQueueInfo queue;
    if (!prof_queue_get(handle, &queue))
        return enqueue_untimed(extension, words);
    bool needs_marker = !prof_queue_times_command_buffers(&queue);
    if (needs_marker && !can_use_marker(&queue))
        return enqueue_untimed(extension, words);

    ProfCapture capture;
    words[EVENT] = (ProfWord)prof_capture_begin(&capture, extension->name, PROF_KIND_COMMAND,
                                                handle, false, (cl_event *)words[EVENT]);
    cl_event marker = NULL;
    if (needs_marker && capture.is_on &&
        prof_driver.clEnqueueMarkerWithWaitList(handle, (cl_uint)words[WAIT_COUNT],
                                                (cl_event *)words[WAITS], &marker) != CL_SUCCESS)
        marker = NULL;
    ProfWord result = prof_extension_call(extension, words);
    if (prof_capture_returned(&capture, (cl_int)result)) {
        capture.command.needs_marker = needs_marker;
        capture.command.marker = marker;
        prof_capture_end(&capture);
    } else if (marker) {
        prof_driver.clReleaseEvent(marker);
    }
    return result;
}
