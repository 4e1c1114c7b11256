#include "opencl/layer/queues.h"

#include "opencl/events.h"
#include "opencl/layer/handle-table.h"
#include "opencl/layer/hooks.h"

#include <string.h>

#define MAX_LIST_LENGTH 33
#define MAX_PASSED_OVER 8

typedef struct {
    ProfQueueInfo queue;
    bool is_forced;      /* the program did not ask for profiling */
    bool is_shared;      /* a released queue that had profiling has had this address too */
    bool has_other_list; /* the driver was given another list than `list` */
    size_t list_length;  /* with its final 0; 0 if the program gave no list */
    /* The properties that the program asked for. */
    cl_queue_properties list[MAX_LIST_LENGTH];
} CreatedQueue;

static bool hides_times(const CreatedQueue *info)
{
    return info->is_forced && !info->is_shared;
}

bool prof_queue_lookup(cl_command_queue handle, ProfQueueInfo *queue)
{
    return prof_handle_table_get(PROF_HANDLES_QUEUES, handle, queue, sizeof *queue);
}

bool prof_queue_get(cl_command_queue handle, ProfQueueInfo *queue)
{
    return prof_queue_lookup(handle, queue) || prof_queue_info_ask(handle, queue);
}

static cl_command_queue remember(cl_command_queue handle, CreatedQueue *info)
{
    if (handle && prof_queue_info_ask(handle, &info->queue))
        prof_handle_table_put(PROF_HANDLES_QUEUES, handle, info, sizeof *info);
    else if (handle)
        prof_handle_table_drop(PROF_HANDLES_QUEUES, handle);
    return handle;
}

/* The host enqueues nothing on a device's own queue. */
static bool needs_forcing(cl_command_queue_properties properties)
{
    return !(properties & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
}

/* Copies `list` to `info`, and to `forced` with profiling on. False if the list is too long or
 * needs no change. */
static bool force_list(const cl_queue_properties *list, CreatedQueue *info,
                       cl_queue_properties *forced)
{
    size_t length = 0, flags_at = 0;
    for (; list && list[length]; length += 2) {
        if (length + 3 > MAX_LIST_LENGTH)
            return false;
        forced[length] = info->list[length] = list[length];
        forced[length + 1] = info->list[length + 1] = list[length + 1];
        if (list[length] == CL_QUEUE_PROPERTIES)
            flags_at = length + 1;
    }
    info->list_length = list ? length + 1 : 0;
    if (!flags_at) {
        forced[length] = CL_QUEUE_PROPERTIES;
        flags_at = length + 1;
    }
    bool is_needed = needs_forcing(forced[flags_at]);
    forced[flags_at] |= CL_QUEUE_PROFILING_ENABLE;
    return is_needed;
}

typedef struct {
    ProfCreateQueueFunc create; /* NULL for clCreateCommandQueue(), which takes `properties` */
    cl_context context;
    cl_device_id device;
    const cl_queue_properties *list;
    cl_command_queue_properties properties;
} Request;

/* Fills in all of `info` but its queue. */
static cl_command_queue create_once(const Request *request, CreatedQueue *info, cl_int *error)
{
    cl_context context = request->context;
    cl_device_id device = request->device;
    cl_command_queue handle = NULL;
    cl_queue_properties forced[MAX_LIST_LENGTH + 2] = {0};
    *info = (CreatedQueue){0};
    if (request->create && force_list(request->list, info, forced))
        handle = request->create(context, device, forced, error);
    else if (!request->create && needs_forcing(request->properties))
        handle = prof_driver.clCreateCommandQueue(
            context, device, request->properties | CL_QUEUE_PROFILING_ENABLE, error);
    info->is_forced = info->has_other_list = handle != NULL;
    if (handle)
        return handle;
    return request->create
               ? request->create(context, device, request->list, error)
               : prof_driver.clCreateCommandQueue(context, device, request->properties, error);
}

/* Whether a released queue had this address, and its events need the other answer. */
static bool clashes(cl_command_queue handle, const CreatedQueue *info)
{
    CreatedQueue old;
    return handle && prof_handle_table_get(PROF_HANDLES_QUEUES, handle, &old, sizeof old) &&
           hides_times(&old) != info->is_forced;
}

/* On AMD's driver and Oclgrind an event outlives its queue, and then only the address tells whether
 * its times are to be hidden. So an address that would change that is passed over, by holding its
 * queue while another is made. If that fails, the times are shown, which breaks no program. */
static cl_command_queue create_queue(const Request *request, cl_int *error)
{
    CreatedQueue info, other_info;
    cl_command_queue handle = create_once(request, &info, error), passed_over[MAX_PASSED_OVER];
    size_t count = 0;
    while (count < MAX_PASSED_OVER && clashes(handle, &info)) {
        cl_command_queue other = create_once(request, &other_info, NULL);
        if (!other)
            break;
        passed_over[count++] = handle;
        handle = other;
        info = other_info;
    }
    while (count > 0)
        prof_driver.clReleaseCommandQueue(passed_over[--count]);
    info.is_shared = info.is_forced && clashes(handle, &info);
    return remember(handle, &info);
}

static cl_command_queue hook_clCreateCommandQueue(cl_context context, cl_device_id device,
                                                  cl_command_queue_properties properties,
                                                  cl_int *error)
{
    return create_queue(&(Request){NULL, context, device, NULL, properties}, error);
}

cl_command_queue prof_queue_create(ProfCreateQueueFunc create, cl_context context,
                                   cl_device_id device, const cl_queue_properties *list,
                                   cl_int *error)
{
    return create_queue(&(Request){create, context, device, list, 0}, error);
}

static cl_command_queue hook_clCreateCommandQueueWithProperties(cl_context context,
                                                                cl_device_id device,
                                                                const cl_queue_properties *list,
                                                                cl_int *error)
{
    return prof_queue_create(prof_driver.clCreateCommandQueueWithProperties, context, device, list,
                             error);
}

static cl_int replay_list(cl_command_queue handle, const CreatedQueue *info, size_t size,
                          void *value, size_t *size_ret)
{
    size_t needed;
    cl_int error =
        prof_driver.clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &needed);
    if (error != CL_SUCCESS)
        return error;
    needed = info->list_length * sizeof *info->list;
    if (value && size < needed)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, info->list, needed);
    if (size_ret)
        *size_ret = needed;
    return CL_SUCCESS;
}

static cl_int hook_clGetCommandQueueInfo(cl_command_queue handle, cl_command_queue_info what,
                                         size_t size, void *value, size_t *size_ret)
{
    CreatedQueue info;
    bool is_known = (what == CL_QUEUE_PROPERTIES || what == CL_QUEUE_PROPERTIES_ARRAY) &&
                    prof_handle_table_get(PROF_HANDLES_QUEUES, handle, &info, sizeof info);
    if (is_known && what == CL_QUEUE_PROPERTIES_ARRAY && info.has_other_list)
        return replay_list(handle, &info, size, value, size_ret);

    cl_int error = prof_driver.clGetCommandQueueInfo(handle, what, size, value, size_ret);
    if (is_known && what == CL_QUEUE_PROPERTIES && info.is_forced && value && error == CL_SUCCESS) {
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
    CreatedQueue info;
    if (!prof_handle_table_get(PROF_HANDLES_QUEUES, handle, &info, sizeof info))
        return prof_driver.clSetCommandQueueProperty(handle, properties, enable, old);

    cl_int error = prof_driver.clSetCommandQueueProperty(
        handle, enable ? properties : properties & ~profiling, enable, old);
    if (error != CL_SUCCESS)
        return error;
    if (old && info.is_forced)
        *old &= ~profiling;
    if (properties & profiling)
        info.is_forced = !enable;
    remember(handle, &info);
    return CL_SUCCESS;
}

static cl_int hook_clGetEventProfilingInfo(cl_event event, cl_profiling_info what, size_t size,
                                           void *value, size_t *size_ret)
{
    cl_command_queue handle;
    CreatedQueue info;
    if (prof_event_ask_queue(event, &handle) &&
        prof_handle_table_get(PROF_HANDLES_QUEUES, handle, &info, sizeof info) &&
        hides_times(&info))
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
