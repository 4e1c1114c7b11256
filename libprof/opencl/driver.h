#pragma once

#include <CL/cl_icd.h>

/* How we call OpenCL: through the loader in libprof-opencl, and past ourselves in the layer. */
extern __attribute__((visibility("hidden"))) cl_icd_dispatch prof_driver;
