#include "probe/calls.h"

#include "base/atomics.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

ProfProbeResults *prof_probe_results;
cl_icd_dispatch prof_probe_loader;

void prof_probe_begin_step(const char *step)
{
    memccpy(prof_probe_results->step, step, '\0', PROF_PROBE_TEXT_SIZE - 1);
    /* Relaxed is enough: until the probe has ended, the doctor only looks for a change. */
    prof_increase(prof_probe_results->steps, 1);
}

void prof_probe_give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prof_probe_results->error, PROF_PROBE_TEXT_SIZE, format, arguments);
    va_end(arguments);
    /* A driver's exit handlers may wait for the commands that are left. */
    _exit(EXIT_FAILURE);
}

void prof_probe_check(cl_int error)
{
    if (error != CL_SUCCESS)
        prof_probe_give_up("%s gave error %d", prof_probe_results->step, error);
}

static void *find(void *library, const char *name)
{
    void *function = dlsym(library, name);
    if (!function)
        prof_probe_give_up("the loader lacks %s", name);
    return function;
}

#define FIND(function) (prof_probe_loader.function = find(library, #function))

bool prof_probe_open_loader(void)
{
    prof_probe_begin_step("dlopen");
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW);
    if (!library) {
        snprintf(prof_probe_results->error, PROF_PROBE_TEXT_SIZE, "%s", dlerror());
        return false;
    }
    Dl_info info;
    if (dladdr(FIND(clGetPlatformIDs), &info)) {
        char *path = realpath(info.dli_fname, NULL);
        snprintf(prof_probe_results->loader, sizeof prof_probe_results->loader, "%s",
                 path ? path : info.dli_fname);
        free(path);
    }
    FIND(clBuildProgram);
    FIND(clCreateBuffer);
    FIND(clCreateCommandQueue);
    FIND(clCreateContext);
    FIND(clCreateKernel);
    FIND(clCreateProgramWithSource);
    FIND(clEnqueueCopyBuffer);
    FIND(clEnqueueNDRangeKernel);
    FIND(clEnqueueReadBuffer);
    FIND(clEnqueueWriteBuffer);
    FIND(clFinish);
    FIND(clFlush);
    FIND(clGetCommandQueueInfo);
    FIND(clGetDeviceIDs);
    FIND(clGetDeviceInfo);
    FIND(clGetEventProfilingInfo);
    FIND(clGetPlatformInfo);
    FIND(clGetProgramBuildInfo);
    FIND(clReleaseEvent);
    FIND(clSetKernelArg);
    return true;
}
