/* The commands that the probe runs on a device. Both fill in the probe's results. */
#pragma once

#include <CL/cl.h>

void prof_probe_run_commands(cl_device_id device);
void prof_probe_measure_cost(cl_device_id device);
