/* Turns profiling on for every queue, and hides that from the program. */
#pragma once

#include "opencl/queue-info.h"

/* False if the layer did not see the queue being created. */
bool prof_queue_lookup(cl_command_queue handle, ProfQueueInfo *queue);

/* The same, but asks the driver about such a queue. False if the handle is not valid. */
bool prof_queue_get(cl_command_queue handle, ProfQueueInfo *queue);

typedef cl_command_queue (*ProfCreateQueueFunc)(cl_context context, cl_device_id device,
                                                const cl_queue_properties *list, cl_int *error);

/* Does the work of clCreateCommandQueueWithProperties() through `create`, which is that function or
 * an extension's. Returns (transfer full) (nullable). */
cl_command_queue prof_queue_create(ProfCreateQueueFunc create, cl_context context,
                                   cl_device_id device, const cl_queue_properties *list,
                                   cl_int *error);
