#include "opencl/layer/queues.h"

#include "opencl/events.h"
#include "opencl/layer/handle-table.h"
#include "opencl/layer/hooks.h"

#include <string.h>

#define LONGEST_LIST 33

typedef struct {
    ProfQueue queue;
    bool is_forced;      /* the program did not ask for profiling */
    bool has_other_list; /* the driver's list of properties is not the program's, which is: */
    size_t list_length;  /* with its final 0; none if the program gave no list */
    cl_queue_properties list[LONGEST_LIST];
} Note;

bool prof_queue_recall(cl_command_queue handle, ProfQueue *queue)
{
    return prof_handles_get(PROF_HANDLES_QUEUES, handle, queue, sizeof *queue);
}

bool prof_queue_get(cl_command_queue handle, ProfQueue *queue)
{
    return prof_queue_recall(handle, queue) || prof_queue_ask(handle, queue);
}

static cl_command_queue remember(cl_command_queue handle, Note *note)
{
    if (handle && prof_queue_ask(handle, &note->queue))
        prof_handles_put(PROF_HANDLES_QUEUES, handle, note, sizeof *note);
    else if (handle)
        prof_handles_drop(PROF_HANDLES_QUEUES, handle);
    return handle;
}

/* The host enqueues nothing on a device's own queue. */
static bool needs_forcing(cl_command_queue_properties properties)
{
    return !(properties & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
}

static cl_command_queue hook_clCreateCommandQueue(cl_context context, cl_device_id device,
                                                  cl_command_queue_properties properties,
                                                  cl_int *error)
{
    cl_command_queue handle = NULL;
    if (needs_forcing(properties))
        handle = prof_driver.clCreateCommandQueue(context, device,
                                                  properties | CL_QUEUE_PROFILING_ENABLE, error);
    Note note = {.is_forced = handle != NULL, .has_other_list = handle != NULL};
    return remember(handle ? handle
                           : prof_driver.clCreateCommandQueue(context, device, properties, error),
                    &note);
}

/* Copies the list to the note, and to `forced` with profiling on. False if it is to be left. */
static bool force_list(const cl_queue_properties *list, Note *note, cl_queue_properties *forced)
{
    size_t length = 0, flags_at = 0;
    for (; list && list[length]; length += 2) {
        if (length + 3 > LONGEST_LIST)
            return false;
        forced[length] = note->list[length] = list[length];
        forced[length + 1] = note->list[length + 1] = list[length + 1];
        if (list[length] == CL_QUEUE_PROPERTIES)
            flags_at = length + 1;
    }
    note->list_length = list ? length + 1 : 0;
    if (!flags_at) {
        forced[length] = CL_QUEUE_PROPERTIES;
        flags_at = length + 1;
    }
    bool is_needed = needs_forcing(forced[flags_at]);
    forced[flags_at] |= CL_QUEUE_PROFILING_ENABLE;
    return is_needed;
}

cl_command_queue prof_queue_create(ProfCreateQueueFunc create, cl_context context,
                                   cl_device_id device, const cl_queue_properties *list,
                                   cl_int *error)
{
    Note note = {0};
    cl_queue_properties forced[LONGEST_LIST + 2] = {0};
    cl_command_queue handle =
        force_list(list, &note, forced) ? create(context, device, forced, error) : NULL;
    note.is_forced = note.has_other_list = handle != NULL;
    return remember(handle ? handle : create(context, device, list, error), &note);
}

static cl_command_queue hook_clCreateCommandQueueWithProperties(cl_context context,
                                                                cl_device_id device,
                                                                const cl_queue_properties *list,
                                                                cl_int *error)
{
    return prof_queue_create(prof_driver.clCreateCommandQueueWithProperties, context, device, list,
                             error);
}

static cl_int replay_list(cl_command_queue handle, const Note *note, size_t size, void *value,
                          size_t *size_ret)
{
    size_t needed;
    cl_int error =
        prof_driver.clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &needed);
    if (error != CL_SUCCESS)
        return error;
    needed = note->list_length * sizeof *note->list;
    if (value && size < needed)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, note->list, needed);
    if (size_ret)
        *size_ret = needed;
    return CL_SUCCESS;
}

static cl_int hook_clGetCommandQueueInfo(cl_command_queue handle, cl_command_queue_info what,
                                         size_t size, void *value, size_t *size_ret)
{
    Note note;
    bool is_known = (what == CL_QUEUE_PROPERTIES || what == CL_QUEUE_PROPERTIES_ARRAY) &&
                    prof_handles_get(PROF_HANDLES_QUEUES, handle, &note, sizeof note);
    if (is_known && what == CL_QUEUE_PROPERTIES_ARRAY && note.has_other_list)
        return replay_list(handle, &note, size, value, size_ret);

    cl_int error = prof_driver.clGetCommandQueueInfo(handle, what, size, value, size_ret);
    if (is_known && what == CL_QUEUE_PROPERTIES && note.is_forced && value && error == CL_SUCCESS) {
        cl_command_queue_properties shown;
        memcpy(&shown, value, sizeof shown);
        shown &= ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
        memcpy(value, &shown, sizeof shown);
    }
    return error;
}

/* OpenCL 1.0 lets a program switch profiling on and off. For the driver it stays on. */
static cl_int hook_clSetCommandQueueProperty(cl_command_queue handle,
                                             cl_command_queue_properties properties, cl_bool enable,
                                             cl_command_queue_properties *old)
{
    const cl_command_queue_properties profiling = CL_QUEUE_PROFILING_ENABLE;
    Note note;
    if (!prof_handles_get(PROF_HANDLES_QUEUES, handle, &note, sizeof note))
        return prof_driver.clSetCommandQueueProperty(handle, properties, enable, old);

    cl_int error = prof_driver.clSetCommandQueueProperty(
        handle, enable ? properties : properties & ~profiling, enable, old);
    if (error != CL_SUCCESS)
        return error;
    if (old && note.is_forced)
        *old &= ~profiling;
    if (properties & profiling)
        note.is_forced = !enable;
    remember(handle, &note);
    return CL_SUCCESS;
}

static cl_int hook_clGetEventProfilingInfo(cl_event event, cl_profiling_info what, size_t size,
                                           void *value, size_t *size_ret)
{
    cl_command_queue handle;
    Note note;
    if (prof_event_ask_queue(event, &handle) &&
        prof_handles_get(PROF_HANDLES_QUEUES, handle, &note, sizeof note) && note.is_forced)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    return prof_driver.clGetEventProfilingInfo(event, what, size, value, size_ret);
}

void prof_hook_queues(cl_icd_dispatch *table)
{
    PROF_HOOK(table, clCreateCommandQueue);
    PROF_HOOK(table, clCreateCommandQueueWithProperties);
    PROF_HOOK(table, clGetCommandQueueInfo);
    PROF_HOOK(table, clSetCommandQueueProperty);
    PROF_HOOK(table, clGetEventProfilingInfo);
}
