/* What the collector needs to know about a command's queue. */
#pragma once

#include "base/hash.h"
#include "opencl/driver.h"

#include <stdbool.h>

/* The drivers that need a treatment of their own. */
typedef enum {
    PROF_RUNTIME_OTHER,
    PROF_RUNTIME_POCL,
    PROF_RUNTIME_OCLGRIND,
    PROF_RUNTIME_INTEL_CPU,
    PROF_RUNTIME_INTEL_GPU,
} ProfRuntime;

typedef struct {
    cl_context context;
    cl_device_id device;
    cl_device_id whole_device; /* differs from `device` if that is a sub-device */
    cl_command_queue_properties properties;
    uint32_t tag;        /* tells it from other queues, on the timeline */
    bool is_thread_safe; /* its driver is; if not, only the host's own threads collect from it */
    ProfRuntime runtime : 8;
} ProfQueueInfo;

static inline uint32_t prof_queue_tag(cl_command_queue handle)
{
    return prof_hash_pointer(handle);
}

/* On PoCL and Intel's CPU runtime, a command buffer's event covers only a marker at its end. */
static inline bool prof_queue_times_command_buffers(const ProfQueueInfo *queue)
{
    return queue->runtime != PROF_RUNTIME_POCL && queue->runtime != PROF_RUNTIME_INTEL_CPU;
}

/* False if the driver rejects the handle. It must not be that of a released queue. */
bool prof_queue_info_ask(cl_command_queue handle, ProfQueueInfo *queue);
