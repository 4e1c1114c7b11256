#include "opencl/layer/build-record.h"

#include "base/hash.h"
#include "opencl/devices.h"
#include "opencl/layer/kernel-names.h"
#include "opencl/layer/programs.h"
#include "opencl/layer/variants.h"
#include "record/plugin/tallies.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_KERNELS_TEXT 400
#define MAX_LOG 1500

typedef struct {
    char devices[PROF_MAX_NAME], label[PROF_DEVICE_LABEL_SIZE];
    char name[64], description[PROF_MAX_TEXT];
} Texts;

static void find_devices(ProfBuild *build, cl_program program)
{
    size_t size = 0;
    if (build->device_count == 0 && program &&
        prof_driver.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof build->devices,
                                     build->devices, &size) == CL_SUCCESS &&
        size <= sizeof build->devices)
        build->device_count = (cl_uint)(size / sizeof(cl_device_id));
}

static cl_build_status ask_status(cl_program program, cl_device_id device)
{
    cl_build_status status = CL_BUILD_NONE;
    if (program)
        prof_driver.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status,
                                          &status, NULL);
    return status;
}

cl_build_status prof_build_ask_status(ProfBuild *build, cl_program program)
{
    find_devices(build, program);
    cl_build_status all = CL_BUILD_NONE;
    for (cl_uint i = 0; i < build->device_count && all != CL_BUILD_ERROR; i++) {
        cl_build_status status = ask_status(program, build->devices[i]);
        all = status == CL_BUILD_NONE || (status == CL_BUILD_SUCCESS && all != CL_BUILD_NONE)
                  ? all
                  : status;
    }
    return all;
}

static void name_devices(const ProfBuild *build, Texts *texts)
{
    size_t length = 0;
    for (cl_uint i = 0; i < build->device_count && length < sizeof texts->devices; i++) {
        prof_device_ask_label(prof_device_ask_whole(build->devices[i]), texts->label);
        length += (size_t)snprintf(texts->devices + length, sizeof texts->devices - length, "%s%s",
                                   i > 0 ? " + " : "", texts->label);
    }
}

/* Returns (transfer full) (nullable) "blur,sharpen". */
static char *ask_kernels(cl_program program)
{
    size_t size = 0;
    prof_driver.clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    char *names = calloc(size + 1, 1);
    if (!names)
        return NULL;
    prof_driver.clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, names, NULL);
    for (char *c = names; (c = strpbrk(c, "; \n")); c++)
        *c = ',';
    prof_kernel_name_shorten(names, MAX_KERNELS_TEXT);
    return names;
}

/* Returns (transfer full) (nullable) that of the first device on which it failed. */
static char *ask_log(const ProfBuild *build, cl_program program)
{
    if (!program || build->device_count == 0)
        return NULL;
    cl_device_id device = build->devices[0];
    for (cl_uint i = build->device_count; i-- > 0;)
        if (ask_status(program, build->devices[i]) == CL_BUILD_ERROR)
            device = build->devices[i];
    size_t size = 0;
    prof_driver.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        prof_driver.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

static void append_log(char *description, const char *log)
{
    log += strspn(log, " \r\n");
    size_t length = strnlen(log, MAX_LOG);
    bool is_cut = log[length] != '\0';
    while (length > 0 && ((log[length] & 0xC0) == 0x80 || strchr(" \r\n", log[length - 1])))
        length--;
    size_t used = strlen(description);
    if (length > 0)
        snprintf(description + used, PROF_MAX_TEXT - used, "\n%.*s%s", (int)length, log,
                 is_cut ? "…" : "");
}

static void describe(const ProfBuild *build, cl_program program, bool has_failed, char *text)
{
    char *kernels = has_failed || build->step == PROF_STEP_COMPILE ? NULL : ask_kernels(program);
    char *log = has_failed ? ask_log(build, program) : NULL;
    size_t length = kernels && *kernels ? (size_t)sprintf(text, "kernels=%s ", kernels) : 0;
    prof_program_describe(&build->program, text + length,
                          PROF_MAX_TEXT - length - (log ? MAX_LOG + sizeof "\n…" : 0));
    for (char *c = text; (c = strpbrk(c, "\r\n"));)
        *c = ' ';
    if (log)
        append_log(text, log);
    free(kernels);
    free(log);
}

/* A build has the hash that its kernels' variants have, and those go by what the driver says. */
static void identify(ProfBuild *build, cl_program program, bool has_failed)
{
    if (build->step == PROF_STEP_COMPILE)
        build->program.build = build->program.code;
    else if (has_failed || build->device_count == 0)
        prof_program_add_options(&build->program, build->options);
    else
        prof_program_identify(program, build->devices[0], &build->program);
}

void prof_build_record(ProfBuild *build, cl_program program, bool has_failed)
{
    static const char *const steps[] = {
        [PROF_STEP_BUILD] = "", [PROF_STEP_COMPILE] = " compiled", [PROF_STEP_LINK] = " linked"};
    ProfVariantKey key = {.function = prof_private_name("clBuildProgram")};
    Texts *texts = calloc(1, sizeof *texts);
    if (!texts) {
        prof_private_count_loss(PROF_LOSS_MEMORY, key.function);
        return;
    }
    find_devices(build, program);
    name_devices(build, texts);
    identify(build, program, has_failed);
    snprintf(texts->name, sizeof texts->name, "%08x%s%s%s",
             prof_build_short_hash(build->program.build), steps[build->step],
             build->program.origin == PROF_FROM_SOURCE ? "" : " from binary",
             has_failed ? " " PROF_BUILD_FAILED : "");
    key.hash = prof_hash_bytes(build->program.build, texts->name, strlen(texts->name));
    key.hash = prof_hash_bytes(key.hash, texts->devices, strlen(texts->devices));
    ProfRef name = prof_variant_find(&key);
    if (!name) {
        describe(build, program, has_failed, texts->description);
        name = prof_variant_add(&key, texts->name, texts->description);
    }
    double ns = (double)(build->ended - build->began) / prof_private_ticks_per_ns(build->ended);
    if (name)
        prof_private_tally(
            &(ProfTally){.kind = PROF_KIND_BUILD,
                         .names = {*texts->devices ? prof_private_name(texts->devices) : 0, name},
                         .value = build->ended > build->began ? (uint64_t)ns : 0,
                         .at = build->began});
    else
        prof_private_count_loss(PROF_LOSS_MEMORY, key.function);
    free(texts);
}
