/* The table through which all our OpenCL calls go. In libprof-opencl it points to the loader. In
 * the layer it points to what lies below the layer, so that our own calls are not hooked. */
#pragma once

#include <CL/cl_icd.h>

extern __attribute__((visibility("hidden"))) cl_icd_dispatch prof_driver;
