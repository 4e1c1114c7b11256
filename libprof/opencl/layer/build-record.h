/* Records a build, compilation or link that is over, as a tally of the calling thread:
 *
 *   path          its devices, then its name
 *   name          502acc9d, then any of " compiled", " linked", " from binary" and " failed"
 *   description   kernels=blur,sharpen defines=TILE:16 options=-cl-mad-enable
 *                 and, on later lines, the start of a failed one's log */
#pragma once

#include "opencl/driver.h"
#include "opencl/layer/program-info.h"

#define PROF_MAX_BUILD_DEVICES 64

typedef enum {
    PROF_STEP_BUILD,
    PROF_STEP_COMPILE,
    PROF_STEP_LINK,
} ProfBuildStep;

typedef struct {
    ProfBuildStep step;
    ProfProgramInfo program; /* without the options of this step, unless it is a compilation */
    char *options;           /* (nullable) as the program gave them */
    cl_uint device_count;    /* 0 for all of the program's */
    cl_device_id devices[PROF_MAX_BUILD_DEVICES];
    uint64_t began, ended; /* ticks */
} ProfBuild;

/* What the driver says of the build on all its devices together. An error goes before a success. */
cl_build_status prof_build_ask_status(ProfBuild *build, cl_program program);

/* `program` is (nullable), since a link that fails may make none. Needs a run. */
void prof_build_record(ProfBuild *build, cl_program program, bool has_failed);
