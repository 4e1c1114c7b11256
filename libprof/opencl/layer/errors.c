#include "opencl/layer/errors.h"

#include "opencl/layer/kernel-names.h"
#include "record/plugin/tallies.h"

#include <errno.h>
#include <stdio.h>

#define ERROR(name) \
    {               \
        name, #name \
    }

static const struct {
    cl_int code;
    const char *name;
} errors[] = {
    {PROF_RETURNED_NULL, "returned NULL"},
    ERROR(CL_DEVICE_NOT_FOUND),
    ERROR(CL_DEVICE_NOT_AVAILABLE),
    ERROR(CL_COMPILER_NOT_AVAILABLE),
    ERROR(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    ERROR(CL_OUT_OF_RESOURCES),
    ERROR(CL_OUT_OF_HOST_MEMORY),
    ERROR(CL_PROFILING_INFO_NOT_AVAILABLE),
    ERROR(CL_MEM_COPY_OVERLAP),
    ERROR(CL_IMAGE_FORMAT_MISMATCH),
    ERROR(CL_IMAGE_FORMAT_NOT_SUPPORTED),
    ERROR(CL_BUILD_PROGRAM_FAILURE),
    ERROR(CL_MAP_FAILURE),
    ERROR(CL_MISALIGNED_SUB_BUFFER_OFFSET),
    ERROR(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    ERROR(CL_COMPILE_PROGRAM_FAILURE),
    ERROR(CL_LINKER_NOT_AVAILABLE),
    ERROR(CL_LINK_PROGRAM_FAILURE),
    ERROR(CL_DEVICE_PARTITION_FAILED),
    ERROR(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
    ERROR(CL_INVALID_VALUE),
    ERROR(CL_INVALID_DEVICE_TYPE),
    ERROR(CL_INVALID_PLATFORM),
    ERROR(CL_INVALID_DEVICE),
    ERROR(CL_INVALID_CONTEXT),
    ERROR(CL_INVALID_QUEUE_PROPERTIES),
    ERROR(CL_INVALID_COMMAND_QUEUE),
    ERROR(CL_INVALID_HOST_PTR),
    ERROR(CL_INVALID_MEM_OBJECT),
    ERROR(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
    ERROR(CL_INVALID_IMAGE_SIZE),
    ERROR(CL_INVALID_SAMPLER),
    ERROR(CL_INVALID_BINARY),
    ERROR(CL_INVALID_BUILD_OPTIONS),
    ERROR(CL_INVALID_PROGRAM),
    ERROR(CL_INVALID_PROGRAM_EXECUTABLE),
    ERROR(CL_INVALID_KERNEL_NAME),
    ERROR(CL_INVALID_KERNEL_DEFINITION),
    ERROR(CL_INVALID_KERNEL),
    ERROR(CL_INVALID_ARG_INDEX),
    ERROR(CL_INVALID_ARG_VALUE),
    ERROR(CL_INVALID_ARG_SIZE),
    ERROR(CL_INVALID_KERNEL_ARGS),
    ERROR(CL_INVALID_WORK_DIMENSION),
    ERROR(CL_INVALID_WORK_GROUP_SIZE),
    ERROR(CL_INVALID_WORK_ITEM_SIZE),
    ERROR(CL_INVALID_GLOBAL_OFFSET),
    ERROR(CL_INVALID_EVENT_WAIT_LIST),
    ERROR(CL_INVALID_EVENT),
    ERROR(CL_INVALID_OPERATION),
    ERROR(CL_INVALID_GL_OBJECT),
    ERROR(CL_INVALID_BUFFER_SIZE),
    ERROR(CL_INVALID_MIP_LEVEL),
    ERROR(CL_INVALID_GLOBAL_WORK_SIZE),
    ERROR(CL_INVALID_PROPERTY),
    ERROR(CL_INVALID_IMAGE_DESCRIPTOR),
    ERROR(CL_INVALID_COMPILER_OPTIONS),
    ERROR(CL_INVALID_LINKER_OPTIONS),
    ERROR(CL_INVALID_DEVICE_PARTITION_COUNT),
    ERROR(CL_INVALID_PIPE_SIZE),
    ERROR(CL_INVALID_DEVICE_QUEUE),
    ERROR(CL_INVALID_SPEC_ID),
    ERROR(CL_MAX_SIZE_RESTRICTION_EXCEEDED),
    ERROR(CL_BUILD_NONE),
    ERROR(CL_BUILD_ERROR),
    ERROR(CL_BUILD_IN_PROGRESS),
    ERROR(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR),
    ERROR(CL_PLATFORM_NOT_FOUND_KHR),
};

/* 0 if there is no kernel, or its name is too long to keep. */
static ProfRef ask_name(cl_kernel kernel)
{
    char name[PROF_MAX_NAME] = "";
    if (kernel)
        prof_driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
    return *name ? prof_kernel_name_store(name) : 0;
}

void prof_error_count(const char *function, cl_int error, cl_kernel kernel)
{
    int saved_errno = errno;
    char number[24];
    const char *name = NULL;
    for (size_t i = 0; !name && i < sizeof errors / sizeof *errors; i++)
        name = errors[i].code == error ? errors[i].name : NULL;
    if (!name)
        snprintf(number, sizeof number, "error %d", error);
    if (prof_private_start())
        prof_private_tally(&(ProfTally){.kind = PROF_KIND_ERROR,
                                        .names = {prof_private_name(name ? name : number),
                                                  error == CL_INVALID_KERNEL ? 0 : ask_name(kernel),
                                                  prof_private_name(function)},
                                        .value = 1,
                                        .at = prof_private_now()});
    errno = saved_errno;
}
