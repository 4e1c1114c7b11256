/* What the collector needs to know about a command's queue. */
#pragma once

#include "opencl/driver.h"

#include <stdbool.h>

typedef struct {
    cl_context context;
    cl_device_id device;
    cl_device_id whole_device; /* differs from `device` if that is a sub-device */
    cl_command_queue_properties properties;
    uint32_t tag;        /* tells it from other queues, on the timeline */
    bool is_thread_safe; /* its driver is; if not, only the host's own threads collect from it */
} ProfQueueInfo;

/* False if the handle is not valid. */
bool prof_queue_info_ask(cl_command_queue handle, ProfQueueInfo *queue);
