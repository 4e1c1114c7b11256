/* Calls OpenCL through a loader that is opened at run time, and notes each call as it begins. */
#pragma once

#include "probe/results.h"

#include <CL/cl_icd.h>
#include <stdbool.h>

extern ProfProbeResults *prof_probe_results;
extern cl_icd_dispatch prof_probe_loader;

/* False if there is no loader. */
bool prof_probe_open_loader(void);

void prof_probe_begin_step(const char *step);

/* Ends the probe, with the latest step as the cause, unless `error` is CL_SUCCESS. */
void prof_probe_check(cl_int error);

__attribute__((noreturn, format(printf, 1, 2))) void prof_probe_give_up(const char *format, ...);

#define CALL(function, ...) \
    (prof_probe_begin_step(#function), prof_probe_loader.function(__VA_ARGS__))

#define MUST(function, ...) prof_probe_check(CALL(function, __VA_ARGS__))

/* For a function that returns an object, and whose last parameter is for the error. */
#define CREATE(function, ...)                                 \
    __extension__({                                           \
        cl_int error_ = CL_SUCCESS;                           \
        void *object_ = CALL(function, __VA_ARGS__, &error_); \
        prof_probe_check(error_);                             \
        object_;                                              \
    })
