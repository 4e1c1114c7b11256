/* The hooks for kernel launches. Each launch is named after its function, and told from the others
 * by its variant: its build and work sizes. */
#pragma once

#include "opencl/driver.h"

/* Counts a failed call, under the kernel that it was about. */
void prof_kernel_count_error(const char *function, cl_int error, cl_kernel kernel);
