/* Wraps the calls that enqueue nothing, to count their failures and to time those that can take
 * long. Queries, retains and the setting of arguments are too cheap and too many to be zones. Waits
 * and builds are timed by their own hooks. */
#include "opencl/devices.h"
#include "opencl/layer/errors.h"
#include "opencl/layer/hooks.h"
#include "opencl/layer/memory.h"
#include "record/plugin/plugin-api.h"

enum {
    TIMED = 1,
    CREATES = 2, /* it returns an object, and its error through its last parameter */
    ALLOCATES = 4,
    ON_KERNEL = 8, /* its first parameter is one */
};

/* Each call, with the number of its parameters. */
/* clang-format off */
#define FOR_EACH_CALL(each) \
    each(clGetPlatformIDs, 3, 0) \
    each(clGetPlatformInfo, 5, 0) \
    each(clGetDeviceIDs, 5, TIMED) \
    each(clGetDeviceInfo, 5, 0) \
    each(clCreateSubDevices, 5, TIMED) \
    each(clRetainDevice, 1, 0) \
    each(clReleaseDevice, 1, 0) \
    each(clGetDeviceAndHostTimer, 3, TIMED) \
    each(clGetHostTimer, 2, 0) \
    each(clUnloadPlatformCompiler, 1, TIMED) \
    each(clCreateContext, 6, TIMED | CREATES) \
    each(clCreateContextFromType, 5, TIMED | CREATES) \
    each(clRetainContext, 1, 0) \
    each(clReleaseContext, 1, TIMED) \
    each(clGetContextInfo, 5, 0) \
    each(clSetContextDestructorCallback, 3, 0) \
    each(clCreateCommandQueue, 4, TIMED | CREATES) \
    each(clCreateCommandQueueWithProperties, 4, TIMED | CREATES) \
    each(clRetainCommandQueue, 1, 0) \
    each(clReleaseCommandQueue, 1, TIMED) \
    each(clGetCommandQueueInfo, 5, 0) \
    each(clSetCommandQueueProperty, 4, 0) \
    each(clSetDefaultDeviceCommandQueue, 3, 0) \
    each(clFlush, 1, TIMED) \
    each(clFinish, 1, 0) \
    each(clEnqueueBarrier, 1, 0) \
    each(clEnqueueWaitForEvents, 3, 0) \
    each(clCreateBuffer, 5, TIMED | CREATES | ALLOCATES) \
    each(clCreateBufferWithProperties, 6, TIMED | CREATES | ALLOCATES) \
    each(clCreateSubBuffer, 5, TIMED | CREATES | ALLOCATES) \
    each(clCreateImage, 6, TIMED | CREATES | ALLOCATES) \
    each(clCreateImageWithProperties, 7, TIMED | CREATES | ALLOCATES) \
    each(clCreateImage2D, 8, TIMED | CREATES | ALLOCATES) \
    each(clCreateImage3D, 10, TIMED | CREATES | ALLOCATES) \
    each(clCreatePipe, 6, TIMED | CREATES | ALLOCATES) \
    each(clRetainMemObject, 1, 0) \
    each(clReleaseMemObject, 1, TIMED) \
    each(clGetMemObjectInfo, 5, 0) \
    each(clGetImageInfo, 5, 0) \
    each(clGetPipeInfo, 5, 0) \
    each(clGetSupportedImageFormats, 6, 0) \
    each(clSetMemObjectDestructorCallback, 3, 0) \
    each(clCreateFromGLBuffer, 4, TIMED | CREATES) \
    each(clCreateFromGLTexture, 6, TIMED | CREATES) \
    each(clCreateFromGLTexture2D, 6, TIMED | CREATES) \
    each(clCreateFromGLTexture3D, 6, TIMED | CREATES) \
    each(clCreateFromGLRenderbuffer, 4, TIMED | CREATES) \
    each(clCreateFromEGLImageKHR, 6, TIMED | CREATES) \
    each(clGetGLObjectInfo, 3, 0) \
    each(clGetGLTextureInfo, 5, 0) \
    each(clCreateSampler, 5, CREATES) \
    each(clCreateSamplerWithProperties, 3, CREATES) \
    each(clRetainSampler, 1, 0) \
    each(clReleaseSampler, 1, 0) \
    each(clGetSamplerInfo, 5, 0) \
    each(clCreateProgramWithSource, 5, TIMED | CREATES) \
    each(clCreateProgramWithBinary, 7, TIMED | CREATES) \
    each(clCreateProgramWithIL, 4, TIMED | CREATES) \
    each(clCreateProgramWithBuiltInKernels, 5, TIMED | CREATES) \
    each(clRetainProgram, 1, 0) \
    each(clReleaseProgram, 1, TIMED) \
    each(clBuildProgram, 6, 0) \
    each(clCompileProgram, 9, 0) \
    each(clLinkProgram, 9, CREATES) \
    each(clGetProgramInfo, 5, 0) \
    each(clGetProgramBuildInfo, 6, 0) \
    each(clSetProgramReleaseCallback, 3, 0) \
    each(clSetProgramSpecializationConstant, 4, 0) \
    each(clCreateKernel, 3, TIMED | CREATES) \
    each(clCreateKernelsInProgram, 4, TIMED) \
    each(clCloneKernel, 2, TIMED | CREATES) \
    each(clRetainKernel, 1, 0) \
    each(clReleaseKernel, 1, TIMED) \
    each(clSetKernelArg, 4, ON_KERNEL) \
    each(clSetKernelArgSVMPointer, 3, ON_KERNEL) \
    each(clSetKernelExecInfo, 4, ON_KERNEL) \
    each(clGetKernelInfo, 5, 0) \
    each(clGetKernelArgInfo, 6, 0) \
    each(clGetKernelWorkGroupInfo, 6, 0) \
    each(clGetKernelSubGroupInfo, 8, 0) \
    each(clWaitForEvents, 2, 0) \
    each(clCreateUserEvent, 2, CREATES) \
    each(clSetUserEventStatus, 2, 0) \
    each(clSetEventCallback, 4, 0) \
    each(clRetainEvent, 1, 0) \
    each(clReleaseEvent, 1, 0) \
    each(clGetEventInfo, 5, 0) \
    each(clGetEventProfilingInfo, 5, 0)
/* clang-format on */

/* These calls take only integers and pointers, which x86-64 and aarch64 pass one word each. */
typedef uintptr_t Word;
#define MAX_WORDS 10
typedef Word (*Function)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

#define LIST_1(each) each(0)
#define LIST_2(each) LIST_1(each), each(1)
#define LIST_3(each) LIST_2(each), each(2)
#define LIST_4(each) LIST_3(each), each(3)
#define LIST_5(each) LIST_4(each), each(4)
#define LIST_6(each) LIST_5(each), each(5)
#define LIST_7(each) LIST_6(each), each(6)
#define LIST_8(each) LIST_7(each), each(7)
#define LIST_9(each) LIST_8(each), each(8)
#define LIST_10(each) LIST_9(each), each(9)
#define PARAMETER(number) Word word##number
#define ARGUMENT(number) word##number
#define ZERO(number) 0

/* What each wrapper calls: another part's hook, or else the driver. */
static cl_icd_dispatch inner;

/* `error` is used if the program passes none. */
__attribute__((always_inline)) static inline Word forward(const char *name, Function function,
                                                          unsigned count, unsigned traits,
                                                          Word w[MAX_WORDS], cl_int *error)
{
    if (traits & CREATES && w[count - 1])
        error = (cl_int *)w[count - 1];
    if (traits & CREATES)
        w[count - 1] = (Word)error;
    if (traits & TIMED)
        prof_private_begin(name);
    Word result = function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9]);
    if (traits & ALLOCATES && result)
        prof_memory_add_object(name, (cl_mem)result);
    if (traits & TIMED)
        prof_private_end(name);

    cl_int outcome = traits & CREATES ? *error : (cl_int)result;
    if (outcome < CL_SUCCESS)
        prof_error_count(name, outcome, traits & ON_KERNEL ? (cl_kernel)w[0] : NULL);
    return result;
}

/* The assertion compiles only if the count is right. */
#define DEFINE_WRAPPER(call, count, traits)                                                    \
    static Word wrapper_##call(LIST_##count(PARAMETER))                                        \
    {                                                                                          \
        static_assert(sizeof(typeof(inner.call(LIST_##count(ZERO)))) <= sizeof(Word), #call);  \
        Word words[MAX_WORDS] = {LIST_##count(ARGUMENT)};                                      \
        cl_int own_error = CL_SUCCESS;                                                         \
        return forward(#call, (Function)(void *)inner.call, count, traits, words, &own_error); \
    }

FOR_EACH_CALL(DEFINE_WRAPPER)

/* Some drivers finish compiling only when the binary is asked for. */
static cl_int hook_clGetProgramInfo(cl_program program, cl_program_info what, size_t size,
                                    void *value, size_t *size_ret)
{
    bool is_timed = what == CL_PROGRAM_BINARIES || what == CL_PROGRAM_BINARY_SIZES;
    if (is_timed)
        prof_private_begin("clGetProgramInfo");
    cl_int error =
        (cl_int)wrapper_clGetProgramInfo((Word)program, what, size, (Word)value, (Word)size_ret);
    if (is_timed)
        prof_private_end("clGetProgramInfo");
    return error;
}

/* A new sub-device may have the handle of one that is gone. */
static cl_int hook_clCreateSubDevices(cl_device_id whole, const cl_device_partition_property *how,
                                      cl_uint room, cl_device_id *parts, cl_uint *callers_count)
{
    cl_uint own_count = 0, *count = callers_count || !parts ? callers_count : &own_count;
    cl_int error = prof_driver.clCreateSubDevices(whole, how, room, parts, count);
    for (cl_uint i = 0; error == CL_SUCCESS && parts && i < room && i < *count; i++)
        prof_device_renew_handle(parts[i]);
    return error;
}

#define WRAP(call, count, traits)                              \
    inner.call = table->call ? table->call : prof_driver.call; \
    table->call = inner.call ? (void *)wrapper_##call : NULL;

void prof_hook_host_calls(cl_icd_dispatch *table)
{
    PROF_HOOK(table, clCreateSubDevices);
    FOR_EACH_CALL(WRAP)
    PROF_HOOK(table, clGetProgramInfo);
}
