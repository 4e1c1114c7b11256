#include "opencl/layer/programs.h"

#include "base/hash.h"
#include "opencl/layer/handle-table.h"
#include "opencl/layer/hooks.h"
#include "opencl/layer/known-binaries.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_BINARIES 64

void prof_program_look_up(cl_program program, ProfProgramInfo *info)
{
    *info = (ProfProgramInfo){.source = PROF_HASH_START, .code = PROF_HASH_START};
    prof_handle_table_get(PROF_HANDLES_PROGRAMS, program, info, sizeof *info);
}

void prof_program_remember(cl_program program, const ProfProgramInfo *info)
{
    if (program)
        prof_handle_table_put(PROF_HANDLES_PROGRAMS, program, info, prof_program_info_size(info));
}

static void remember_code(cl_program program, uint64_t code)
{
    prof_program_remember(program, &(ProfProgramInfo){.source = code, .code = code});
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

void prof_program_add_options(ProfProgramInfo *info, const char *options)
{
    /* A cached binary is built with no options, or with those that it was made with. */
    if (info->origin != PROF_FROM_KNOWN_BINARY ||
        (options && *options && !has_words(info->options, options)))
        info->build = hash_text(info->code, options);
    append_options(info->options, options);
}

void prof_program_identify(cl_program program, cl_device_id device, ProfProgramInfo *info)
{
    size_t size = 0;
    prof_driver.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, 0, NULL, &size);
    char *given = calloc(size + 1, 1);
    if (given)
        prof_driver.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, size, given,
                                          NULL);
    prof_program_add_options(info, given);
    free(given);
}

void prof_program_describe(const ProfProgramInfo *info, char *text, size_t size)
{
    const char *origin = info->origin == PROF_FROM_BINARY ? "from=binary " : "";
    size_t needed = strlen(origin) + sizeof "defines= options=" + strlen(info->options);
    size_t length = needed < size ? strnlen(info->defines, size - needed) : 0;
    while (length > 0 && info->defines[length] && info->defines[length] != ',')
        length--;
    if ((size_t)snprintf(text, size, "%s%s%.*s%soptions=%s", origin, length ? "defines=" : "",
                         (int)length, info->defines, length ? " " : "", info->options) >= size)
        memcpy(text + size - sizeof "…", "…", sizeof "…");
}

static void add_parts(ProfProgramInfo *info, cl_uint count, const cl_program *parts)
{
    ProfProgramInfo *part = malloc(sizeof *part);
    for (cl_uint i = 0; part && parts && i < count; i++) {
        prof_program_look_up(parts[i], part);
        info->code = prof_hash_bytes(info->code, &part->code, sizeof part->code);
        append_options(info->options, part->options);
        prof_defines_append(info->defines, part->defines);
    }
    free(part);
}

void prof_program_note_compiling(cl_program program, const char *options, cl_uint header_count,
                                 const cl_program *headers)
{
    ProfProgramInfo info;
    prof_program_look_up(program, &info);
    info.options[0] = '\0';
    append_options(info.options, options);
    info.code = hash_text(info.source, options);
    add_parts(&info, header_count, headers);
    prof_program_remember(program, &info);
}

void prof_program_join(ProfProgramInfo *info, cl_uint count, const cl_program *parts)
{
    *info = (ProfProgramInfo){.code = PROF_HASH_START};
    add_parts(info, count, parts);
    info->source = info->code;
}

/* Whenever its cache misses, pyopencl ends the source with a random name. */
static size_t length_without_salt(const char *text, size_t length)
{
    static const char salt[] = "\n\n__constant int pyopencl_defeat_cache_";
    const size_t tail = sizeof salt + sizeof "0123456789abcdef0123456789abcdef = 0;";
    size_t from = length > tail ? length - tail : 0;
    const char *found = memmem(text + from, length - from, salt, strlen(salt));
    return found ? (size_t)(found - text) : length;
}

static cl_program hook_clCreateProgramWithSource(cl_context context, cl_uint count,
                                                 const char **strings, const size_t *lengths,
                                                 cl_int *error)
{
    cl_program program =
        prof_driver.clCreateProgramWithSource(context, count, strings, lengths, error);
    if (!program)
        return NULL;
    ProfProgramInfo info = {.source = PROF_HASH_START};
    for (cl_uint i = 0; i < count; i++) {
        const char *text = strings[i] ? strings[i] : "";
        size_t length = strings[i] && lengths && lengths[i] ? lengths[i] : strlen(text);
        info.source = prof_hash_bytes(info.source, text, length_without_salt(text, length));
    }
    info.code = info.source;
    prof_defines_find(info.defines, count, strings, lengths);
    prof_program_remember(program, &info);
    return program;
}

/* True if all the binaries came from one build. */
static bool recognize(ProfProgramInfo *info, cl_uint count, const size_t *lengths,
                      const unsigned char **binaries)
{
    uint64_t build = 0;
    for (cl_uint i = 0; i < count; i++) {
        if (!binaries[i] ||
            !prof_known_binaries_find(prof_hash_bytes(PROF_HASH_START, binaries[i], lengths[i]),
                                      info) ||
            (i > 0 && info->build != build))
            return false;
        build = info->build;
    }
    return count > 0;
}

static cl_program hook_clCreateProgramWithBinary(cl_context context, cl_uint count,
                                                 const cl_device_id *devices, const size_t *lengths,
                                                 const unsigned char **binaries, cl_int *statuses,
                                                 cl_int *error)
{
    cl_program program = prof_driver.clCreateProgramWithBinary(context, count, devices, lengths,
                                                               binaries, statuses, error);
    if (!program)
        return NULL;
    int saved_errno = errno;
    ProfProgramInfo info;
    if (recognize(&info, count, lengths, binaries)) {
        info.origin = PROF_FROM_KNOWN_BINARY;
    } else {
        info = (ProfProgramInfo){.code = PROF_HASH_START, .origin = PROF_FROM_BINARY};
        for (cl_uint i = 0; i < count; i++)
            info.code = prof_hash_bytes(info.code, binaries[i], binaries[i] ? lengths[i] : 0);
        info.source = info.code;
    }
    prof_program_remember(program, &info);
    errno = saved_errno;
    return program;
}

static void note_binaries(cl_program program, unsigned char *const *binaries, size_t room)
{
    cl_device_id devices[MAX_BINARIES];
    size_t lengths[MAX_BINARIES] = {0}, size = 0;
    ProfProgramInfo info;
    prof_program_look_up(program, &info);
    if (info.origin == PROF_FROM_BINARY ||
        prof_driver.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices, devices, &size) !=
            CL_SUCCESS ||
        prof_driver.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof lengths, lengths,
                                     NULL) != CL_SUCCESS)
        return;
    for (size_t i = 0; i < room && i < size / sizeof(cl_device_id); i++) {
        if (!binaries[i] || lengths[i] == 0)
            continue;
        prof_program_look_up(program, &info);
        prof_program_identify(program, devices[i], &info);
        prof_known_binaries_add(prof_hash_bytes(PROF_HASH_START, binaries[i], lengths[i]), &info);
    }
}

static cl_int hook_clGetProgramInfo(cl_program program, cl_program_info what, size_t size,
                                    void *value, size_t *size_ret)
{
    cl_int error = prof_driver.clGetProgramInfo(program, what, size, value, size_ret);
    int saved_errno = errno;
    if (error == CL_SUCCESS && what == CL_PROGRAM_BINARIES && value)
        note_binaries(program, value, size / sizeof(unsigned char *));
    errno = saved_errno;
    return error;
}

void prof_program_note_il(cl_program program, const void *code, size_t length)
{
    if (program)
        remember_code(program, prof_hash_bytes(PROF_HASH_START, code, length));
}

static cl_program hook_clCreateProgramWithIL(cl_context context, const void *code, size_t length,
                                             cl_int *error)
{
    cl_program program = prof_driver.clCreateProgramWithIL(context, code, length, error);
    prof_program_note_il(program, code, length);
    return program;
}

static cl_program hook_clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count,
                                                         const cl_device_id *devices,
                                                         const char *names, cl_int *error)
{
    cl_program program =
        prof_driver.clCreateProgramWithBuiltInKernels(context, count, devices, names, error);
    if (program)
        remember_code(program, hash_text(PROF_HASH_START, names));
    return program;
}

static cl_int hook_clSetProgramSpecializationConstant(cl_program program, cl_uint id, size_t size,
                                                      const void *value)
{
    cl_int error = prof_driver.clSetProgramSpecializationConstant(program, id, size, value);
    if (error == CL_SUCCESS) {
        ProfProgramInfo info;
        prof_program_look_up(program, &info);
        info.source = prof_hash_bytes(prof_hash_bytes(info.source, &id, sizeof id), value, size);
        info.code = info.source;
        prof_program_remember(program, &info);
    }
    return error;
}

void prof_hook_programs(cl_icd_dispatch *table)
{
    PROF_HOOK(table, clCreateProgramWithSource);
    PROF_HOOK(table, clCreateProgramWithBinary);
    PROF_HOOK(table, clCreateProgramWithIL);
    PROF_HOOK(table, clCreateProgramWithBuiltInKernels);
    PROF_HOOK(table, clGetProgramInfo);
    PROF_HOOK(table, clSetProgramSpecializationConstant);
}
