#include "opencl/queue-info.h"

#include "base/hash.h"
#include "opencl/devices.h"

#include <string.h>

static bool ask(cl_command_queue handle, cl_command_queue_info what, size_t size, void *value)
{
    return prof_driver.clGetCommandQueueInfo(handle, what, size, value, NULL) == CL_SUCCESS;
}

/* Oclgrind is not thread-safe: its reference counts are plain integers. It runs commands only
 * inside the host's calls, so they are recorded no later for not being polled. */
static bool is_oclgrind(cl_device_id device)
{
    char name[sizeof "Oclgrind Simulator"] = "";
    size_t size = 0;
    prof_driver.clGetDeviceInfo(device, CL_DEVICE_NAME, 0, NULL, &size);
    if (size == sizeof name)
        prof_driver.clGetDeviceInfo(device, CL_DEVICE_NAME, size, name, NULL);
    return memcmp(name, "Oclgrind Simulator", sizeof name) == 0;
}

bool prof_queue_info_ask(cl_command_queue handle, ProfQueueInfo *queue)
{
    if (!handle || !ask(handle, CL_QUEUE_CONTEXT, sizeof(cl_context), &queue->context) ||
        !ask(handle, CL_QUEUE_DEVICE, sizeof(cl_device_id), &queue->device) ||
        !ask(handle, CL_QUEUE_PROPERTIES, sizeof queue->properties, &queue->properties))
        return false;
    queue->tag = prof_hash_pointer(handle);
    queue->whole_device = prof_device_ask_whole(queue->device);
    queue->is_thread_safe = !is_oclgrind(queue->device);
    return true;
}
