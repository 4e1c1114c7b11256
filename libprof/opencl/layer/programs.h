/* Hooks the calls that create and build OpenCL programs, to tell one build from another. */
#pragma once

#include "opencl/driver.h"

#include <stdint.h>

#define PROF_OPTIONS_SIZE 3900

/* A hash of the program's code and options, so the same in every run. Copies the options too. */
uint64_t prof_program_identify(cl_program program, cl_device_id device,
                               char options[PROF_OPTIONS_SIZE]);
