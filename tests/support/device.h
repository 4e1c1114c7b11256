/* A device of PoCL, or of the runtime that OCL_ICD_VENDORS names, with one small kernel. */
#pragma once

#include <CL/cl.h>

typedef struct {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem buffer;
} Device;

#define DEVICE_ITEMS 4096

Device device_open(cl_uint index, cl_command_queue_properties properties);

/* `after` may be NULL. */
cl_event device_launch(const Device *device, cl_event after);
