#include "opencl/layer/programs.h"

#include "base/hash.h"
#include "opencl/layer/handle-table.h"
#include "opencl/layer/hooks.h"
#include "record/plugin/plugin-api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `code` is hashed as the program hands it over: asking for a binary later can start a
 * compilation. */
typedef struct {
    uint64_t code;
    char compile_options[PROF_OPTIONS_SIZE]; /* which a driver forgets when it links */
} ProgramInfo;

static void look_up(cl_program program, ProgramInfo *info)
{
    info->code = PROF_HASH_START;
    info->compile_options[0] = '\0';
    prof_handle_table_get(PROF_HANDLES_PROGRAMS, program, info, sizeof *info);
}

static void remember(cl_program program, const ProgramInfo *info)
{
    if (program)
        prof_handle_table_put(PROF_HANDLES_PROGRAMS, program, info,
                              offsetof(ProgramInfo, compile_options) +
                                  strlen(info->compile_options) + 1);
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return text ? prof_hash_bytes(hash, text, strlen(text)) : hash;
}

static bool has_words(const char *all, const char *words)
{
    size_t length = strlen(words);
    for (const char *at = all; (at = strstr(at, words)); at++)
        if ((at == all || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

/* What does not fit becomes an ellipsis. */
static void append_options(char all[PROF_OPTIONS_SIZE], const char *more)
{
    size_t length = strlen(all), room = PROF_OPTIONS_SIZE - length;
    if (more && *more && !has_words(all, more) &&
        (size_t)snprintf(all + length, room, "%s%s", length ? " " : "", more) >= room)
        memcpy(all + PROF_OPTIONS_SIZE - sizeof "…", "…", sizeof "…");
}

uint64_t prof_program_identify(cl_program program, cl_device_id device,
                               char options[PROF_OPTIONS_SIZE])
{
    ProgramInfo info;
    look_up(program, &info);
    size_t size = 0;
    prof_driver.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, 0, NULL, &size);
    char *given = calloc(size + 1, 1);
    if (given)
        prof_driver.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, size, given,
                                          NULL);
    *options = '\0';
    append_options(options, info.compile_options);
    append_options(options, given);
    uint64_t build = hash_text(info.code, given);
    free(given);
    return build;
}

static cl_program hook_clCreateProgramWithSource(cl_context context, cl_uint count,
                                                 const char **strings, const size_t *lengths,
                                                 cl_int *error)
{
    cl_program program =
        prof_driver.clCreateProgramWithSource(context, count, strings, lengths, error);
    ProgramInfo info = {.code = PROF_HASH_START};
    for (cl_uint i = 0; program && i < count; i++)
        info.code = lengths && lengths[i] ? prof_hash_bytes(info.code, strings[i], lengths[i])
                                          : hash_text(info.code, strings[i]);
    remember(program, &info);
    return program;
}

static cl_program hook_clCreateProgramWithBinary(cl_context context, cl_uint count,
                                                 const cl_device_id *devices, const size_t *lengths,
                                                 const unsigned char **binaries, cl_int *statuses,
                                                 cl_int *error)
{
    cl_program program = prof_driver.clCreateProgramWithBinary(context, count, devices, lengths,
                                                               binaries, statuses, error);
    ProgramInfo info = {.code = PROF_HASH_START};
    for (cl_uint i = 0; program && i < count; i++)
        info.code = prof_hash_bytes(info.code, binaries[i], binaries[i] ? lengths[i] : 0);
    remember(program, &info);
    return program;
}

static cl_program hook_clCreateProgramWithIL(cl_context context, const void *code, size_t length,
                                             cl_int *error)
{
    cl_program program = prof_driver.clCreateProgramWithIL(context, code, length, error);
    if (program)
        remember(program, &(ProgramInfo){.code = prof_hash_bytes(PROF_HASH_START, code, length)});
    return program;
}

static cl_program hook_clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count,
                                                         const cl_device_id *devices,
                                                         const char *names, cl_int *error)
{
    cl_program program =
        prof_driver.clCreateProgramWithBuiltInKernels(context, count, devices, names, error);
    if (program)
        remember(program, &(ProgramInfo){.code = hash_text(PROF_HASH_START, names)});
    return program;
}

static cl_int hook_clSetProgramSpecializationConstant(cl_program program, cl_uint id, size_t size,
                                                      const void *value)
{
    cl_int error = prof_driver.clSetProgramSpecializationConstant(program, id, size, value);
    if (error == CL_SUCCESS) {
        ProgramInfo info;
        look_up(program, &info);
        info.code = prof_hash_bytes(prof_hash_bytes(info.code, &id, sizeof id), value, size);
        remember(program, &info);
    }
    return error;
}

typedef void (*Notify)(cl_program program, void *data);

static cl_int hook_clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                                  const char *options, Notify notify, void *data)
{
    prof_private_begin("clBuildProgram");
    cl_int error = prof_driver.clBuildProgram(program, count, devices, options, notify, data);
    prof_private_end("clBuildProgram");
    return error;
}

static void add_parts(ProgramInfo *info, cl_uint count, const cl_program *parts)
{
    for (cl_uint i = 0; parts && i < count; i++) {
        ProgramInfo part;
        look_up(parts[i], &part);
        info->code = prof_hash_bytes(info->code, &part.code, sizeof part.code);
        append_options(info->compile_options, part.compile_options);
    }
}

/* The program is remembered before the driver's call, since `notify` may go on to link it. */
static cl_int hook_clCompileProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                                    const char *options, cl_uint header_count,
                                    const cl_program *headers, const char **header_names,
                                    Notify notify, void *data)
{
    ProgramInfo info;
    look_up(program, &info);
    info.compile_options[0] = '\0';
    append_options(info.compile_options, options);
    info.code = hash_text(info.code, options);
    add_parts(&info, header_count, headers);
    remember(program, &info);

    prof_private_begin("clCompileProgram");
    cl_int error = prof_driver.clCompileProgram(program, count, devices, options, header_count,
                                                headers, header_names, notify, data);
    prof_private_end("clCompileProgram");
    return error;
}

static cl_program hook_clLinkProgram(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const char *options, cl_uint part_count,
                                     const cl_program *parts, Notify notify, void *data,
                                     cl_int *error)
{
    ProgramInfo info = {.code = PROF_HASH_START};
    add_parts(&info, part_count, parts);
    prof_private_begin("clLinkProgram");
    cl_program program = prof_driver.clLinkProgram(context, count, devices, options, part_count,
                                                   parts, notify, data, error);
    prof_private_end("clLinkProgram");
    remember(program, &info);
    return program;
}

void prof_hook_programs(cl_icd_dispatch *table)
{
    PROF_HOOK(table, clCreateProgramWithSource);
    PROF_HOOK(table, clCreateProgramWithBinary);
    PROF_HOOK(table, clCreateProgramWithIL);
    PROF_HOOK(table, clCreateProgramWithBuiltInKernels);
    PROF_HOOK(table, clSetProgramSpecializationConstant);
    PROF_HOOK(table, clBuildProgram);
    PROF_HOOK(table, clCompileProgram);
    PROF_HOOK(table, clLinkProgram);
}
