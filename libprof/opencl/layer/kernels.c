/* The hooks for kernel launches. Each launch is named after its function, and told from the others
 * by its variant: its build and work sizes. */
#include "base/hash.h"
#include "opencl/layer/capture.h"
#include "opencl/layer/handle-table.h"
#include "opencl/layer/hooks.h"
#include "opencl/layer/kernel-names.h"
#include "opencl/layer/memory.h"
#include "opencl/layer/programs.h"
#include "opencl/layer/variants.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define COLD static __attribute__((noinline, cold))
#define SIZES_TEXT_SIZE 64

typedef struct {
    cl_kernel kernel;
    cl_uint dimensions;
    const size_t *global, *local; /* either may be NULL */
} Launch;

typedef struct {
    ProfRef function;
    cl_device_id device; /* builds can differ between devices */
    uint64_t build;
} KernelInfo;

/* The name of the kernel's function (transfer full) (nullable). */
static char *ask_function(cl_kernel kernel)
{
    size_t size = 0;
    prof_driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    char *name = calloc(size + 1, 1);
    if (name)
        prof_driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, name, NULL);
    return name;
}

static uint64_t ask_build(cl_kernel kernel, cl_device_id device, ProfProgramInfo *info)
{
    cl_program program = NULL;
    prof_driver.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    prof_program_look_up(program, info);
    if (program)
        prof_program_identify(program, device, info);
    return info->build;
}

COLD KernelInfo remember_kernel(cl_kernel kernel, cl_device_id device)
{
    ProfProgramInfo program;
    char *function = ask_function(kernel);
    KernelInfo info = {prof_kernel_name_store(function), device,
                       ask_build(kernel, device, &program)};
    free(function);
    prof_handle_table_put(PROF_HANDLES_KERNELS, kernel, &info, sizeof info);
    return info;
}

static void format_sizes(char text[SIZES_TEXT_SIZE], cl_uint dimensions, const size_t *sizes)
{
    size_t length = 0;
    for (cl_uint i = 0; sizes && i < dimensions && length < SIZES_TEXT_SIZE; i++)
        length += (size_t)snprintf(text + length, SIZES_TEXT_SIZE - length, "%s%zu", i ? "x" : "",
                                   sizes[i]);
}

/* Appends nothing if the driver does not say. */
static int format_memory(char *text, size_t size, const char *label, cl_kernel kernel,
                         cl_device_id device, cl_kernel_work_group_info what)
{
    cl_ulong bytes = 0;
    if (prof_driver.clGetKernelWorkGroupInfo(kernel, device, what, sizeof bytes, &bytes, NULL) !=
        CL_SUCCESS)
        return 0;
    return snprintf(text, size, "%s=%" PRIu64 " ", label, (uint64_t)bytes);
}

/* Appends nothing unless the launch's work-groups are at most a quarter of what the device prefers.
 */
static int format_preference(char *text, size_t size, const Launch *launch, cl_device_id device)
{
    size_t local = 1, multiple = 0;
    for (cl_uint i = 0; launch->local && i < launch->dimensions; i++)
        local *= launch->local[i];
    if (!launch->local ||
        prof_driver.clGetKernelWorkGroupInfo(launch->kernel, device,
                                             CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                                             sizeof multiple, &multiple, NULL) != CL_SUCCESS ||
        local > multiple / 4)
        return 0;
    cl_device_type type = 0;
    prof_driver.clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    return snprintf(text, size, "preferred_multiple=%zu %s", multiple,
                    type & CL_DEVICE_TYPE_CPU ? "on_cpu=1 " : "");
}

/* The variant's text and description appear in the CSV as they are written here. */
COLD ProfRef add_variant(const Launch *launch, const ProfVariantKey *key)
{
    char global[SIZES_TEXT_SIZE] = "0", local[SIZES_TEXT_SIZE] = "auto";
    ProfProgramInfo program;
    char text[PROF_MAX_NAME], description[PROF_MAX_TEXT];
    format_sizes(global, launch->dimensions, launch->global);
    format_sizes(local, launch->dimensions, launch->local);
    uint64_t build = ask_build(launch->kernel, key->device, &program);
    char *function = ask_function(launch->kernel);
    if (function)
        prof_kernel_name_shorten(function, PROF_MAX_NAME);
    snprintf(text, sizeof text, "%.800s global=%s local=%s build=%08" PRIx32,
             function ? function : "", global, local, prof_build_short_hash(build));
    free(function);

    size_t length = (size_t)format_memory(description, sizeof description, "local_memory",
                                          launch->kernel, key->device, CL_KERNEL_LOCAL_MEM_SIZE);
    length +=
        (size_t)format_memory(description + length, sizeof description - length, "private_memory",
                              launch->kernel, key->device, CL_KERNEL_PRIVATE_MEM_SIZE);
    length += (size_t)format_preference(description + length, sizeof description - length, launch,
                                        key->device);
    prof_program_describe(&program, description + length, sizeof description - length);
    return prof_variant_add(key, text, description);
}

static uint64_t hash_launch(uint64_t hash, const Launch *launch)
{
    for (cl_uint i = 0; i < launch->dimensions; i++) {
        hash = prof_hash_word(hash, launch->global ? launch->global[i] : 0);
        hash = prof_hash_word(hash, launch->local ? launch->local[i] : 0);
    }
    return hash;
}

static void end_launch(ProfCapture *capture, const Launch *launch)
{
    cl_device_id device = capture->command.queue.device;
    KernelInfo info;
    if (!prof_handle_table_get(PROF_HANDLES_KERNELS, launch->kernel, &info, sizeof info) ||
        info.device != device)
        info = remember_kernel(launch->kernel, device);

    ProfVariantKey key = {info.function, device, hash_launch(info.build, launch)};
    ProfRef variant = prof_variant_find(&key);
    capture->command.record.name = info.function;
    capture->command.record.variant = variant ? variant : add_variant(launch, &key);
    prof_memory_count_launch();
    prof_capture_end(capture);
}

static cl_int hook_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel,
                                          cl_uint dimensions, const size_t *offset,
                                          const size_t *global, const size_t *local,
                                          PROF_WAITS_AND_EVENT)
{
    ProfCapture capture;
    cl_event *slot = prof_capture_begin(&capture, "clEnqueueNDRangeKernel", PROF_KIND_KERNEL, queue,
                                        false, event);
    cl_int error = prof_driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global,
                                                      local, PROF_WAITS, slot);
    capture.kernel = kernel;
    if (prof_capture_returned(&capture, error))
        end_launch(&capture, &(Launch){kernel, dimensions, global, local});
    return error;
}

static cl_int hook_clEnqueueTask(cl_command_queue queue, cl_kernel kernel, PROF_WAITS_AND_EVENT)
{
    static const size_t one = 1;
    ProfCapture capture;
    cl_event *slot =
        prof_capture_begin(&capture, "clEnqueueTask", PROF_KIND_KERNEL, queue, false, event);
    cl_int error = prof_driver.clEnqueueTask(queue, kernel, PROF_WAITS, slot);
    capture.kernel = kernel;
    if (prof_capture_returned(&capture, error))
        end_launch(&capture, &(Launch){kernel, 1, &one, &one});
    return error;
}

/* A new kernel may have the handle of one that is gone. */
static cl_kernel forget_reused_handle(cl_kernel kernel)
{
    prof_handle_table_drop(PROF_HANDLES_KERNELS, kernel);
    return kernel;
}

static cl_kernel hook_clCreateKernel(cl_program program, const char *name, cl_int *error)
{
    return forget_reused_handle(prof_driver.clCreateKernel(program, name, error));
}

static cl_kernel hook_clCloneKernel(cl_kernel kernel, cl_int *error)
{
    return forget_reused_handle(prof_driver.clCloneKernel(kernel, error));
}

static cl_int hook_clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *kernels,
                                            cl_uint *callers_count)
{
    cl_uint own_count = 0, *count = callers_count || !kernels ? callers_count : &own_count;
    cl_int error = prof_driver.clCreateKernelsInProgram(program, room, kernels, count);
    for (cl_uint i = 0; error == CL_SUCCESS && kernels && i < room && i < *count; i++)
        forget_reused_handle(kernels[i]);
    return error;
}

void prof_hook_kernels(cl_icd_dispatch *table)
{
    PROF_HOOK(table, clEnqueueNDRangeKernel);
    PROF_HOOK(table, clEnqueueTask);
    PROF_HOOK(table, clCreateKernel);
    PROF_HOOK(table, clCloneKernel);
    PROF_HOOK(table, clCreateKernelsInProgram);
}
