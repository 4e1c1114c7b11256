/* The mock driver, through the real loader. */
#pragma once

#include "opencl/mock/control.h"

typedef struct {
    MockControl *control;
    cl_platform_id platform;
    cl_device_id devices[2];
    cl_context context;
    cl_command_queue queue; /* on the first device, in order and without profiling */
} Mock;

/* In a scenario, before any other OpenCL call. */
Mock mock_open(void);

/* The kernel "step", with that many work-items. `event` may be NULL. */
cl_int mock_launch(const Mock *mock, size_t items, cl_event *event);

/* The same with one work-item, and that duration from now on. */
cl_event mock_launch_lasting(const Mock *mock, uint64_t ns);
