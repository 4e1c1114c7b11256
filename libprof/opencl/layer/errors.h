/* Counts the program's calls that fail. */
#pragma once

#include "opencl/driver.h"

/* For a function that gives no error code. */
#define PROF_RETURNED_NULL 1

/* `kernel` (nullable) is the one that the call was about. Keeps errno. */
void prof_error_count(const char *function, cl_int error, cl_kernel kernel);
