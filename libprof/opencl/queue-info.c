#include "opencl/queue-info.h"

#include "opencl/devices.h"

#include <string.h>

static bool ask(cl_command_queue handle, cl_command_queue_info what, size_t size, void *value)
{
    return prof_driver.clGetCommandQueueInfo(handle, what, size, value, NULL) == CL_SUCCESS;
}

static ProfRuntime ask_runtime(cl_device_id device)
{
    static const char intel[] = "Intel(R) OpenCL";
    cl_platform_id platform = NULL;
    char name[256] = "";
    prof_driver.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    if (platform)
        prof_driver.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    if (strcmp(name, "Portable Computing Language") == 0)
        return PROF_RUNTIME_POCL;
    if (strcmp(name, "Oclgrind") == 0)
        return PROF_RUNTIME_OCLGRIND;
    if (strncmp(name, intel, strlen(intel)) != 0)
        return PROF_RUNTIME_OTHER;
    cl_device_type type = 0;
    prof_driver.clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    return type & CL_DEVICE_TYPE_GPU ? PROF_RUNTIME_INTEL_GPU : PROF_RUNTIME_INTEL_CPU;
}

bool prof_queue_info_ask(cl_command_queue handle, ProfQueueInfo *queue)
{
    if (!handle || !ask(handle, CL_QUEUE_CONTEXT, sizeof(cl_context), &queue->context) ||
        !ask(handle, CL_QUEUE_DEVICE, sizeof(cl_device_id), &queue->device) ||
        !ask(handle, CL_QUEUE_PROPERTIES, sizeof queue->properties, &queue->properties))
        return false;
    queue->tag = prof_queue_tag(handle);
    queue->whole_device = prof_device_ask_whole(queue->device);
    queue->runtime = ask_runtime(queue->whole_device);
    /* Oclgrind's reference counts are plain integers. It runs commands only inside the host's
     * calls, so they are recorded no later for not being polled. */
    queue->is_thread_safe = queue->runtime != PROF_RUNTIME_OCLGRIND;
    return true;
}
