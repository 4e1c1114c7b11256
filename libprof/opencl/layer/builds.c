/* Hooks the calls that build, compile and link. One with a callback lasts until that is called,
 * which may be during the call, or later on a thread of the driver's. */
#include "base/atomics.h"
#include "opencl/layer/build-record.h"
#include "opencl/layer/errors.h"
#include "opencl/layer/hooks.h"
#include "opencl/layer/programs.h"
#include "record/plugin/plugin-api.h"

#include <errno.h>
#include <stdlib.h>

/* A driver need not call back after it has returned a failure, and we cannot know that it will not.
 * This bounds what is kept for it. */
#define MAX_WAITING 1024

typedef void (*Notify)(cl_program program, void *data);

typedef struct {
    ProfBuild build;
    Notify notify; /* (nullable) the program's */
    void *data;
    uint32_t references; /* the call's, and the callback's */
    bool is_recorded;
    bool was_accepted, has_failed_later;
} Call;

static const struct {
    const char *name;
    cl_int failure;
} steps[] = {
    [PROF_STEP_BUILD] = {"clBuildProgram", CL_BUILD_PROGRAM_FAILURE},
    [PROF_STEP_COMPILE] = {"clCompileProgram", CL_COMPILE_PROGRAM_FAILURE},
    [PROF_STEP_LINK] = {"clLinkProgram", CL_LINK_PROGRAM_FAILURE},
};

static uint32_t waiting_count;

static void drop_reference(Call *call)
{
    if (!prof_drop_reference(call->references))
        return;
    /* The call's own errors are counted with those of all other calls. */
    if (call->was_accepted && call->has_failed_later)
        prof_error_count(steps[call->build.step].name, steps[call->build.step].failure, NULL);
    if (call->notify)
        prof_add(waiting_count, -1);
    free(call->build.options);
    free(call);
}

/* The call and the callback may both get here. Whichever is first may use `call->build`. */
static bool claim(Call *call, cl_program program)
{
    if (prof_exchange(call->is_recorded, true))
        return false;
    if (call->build.step == PROF_STEP_LINK)
        prof_program_remember(program, &call->build.program);
    call->build.ended = prof_private_now();
    return true;
}

static void on_built(cl_program program, void *data)
{
    Call *call = data;
    Notify notify = call->notify;
    void *programs_data = call->data;
    if (program && prof_private_start() && claim(call, program)) {
        cl_build_status status = prof_build_ask_status(&call->build, program);
        call->has_failed_later = status == CL_BUILD_ERROR;
        if (status != CL_BUILD_NONE)
            prof_build_record(&call->build, program, call->has_failed_later);
        else
            prof_publish(call->is_recorded, false);
    }
    drop_reference(call);
    notify(program, programs_data);
}

/* Returns (nullable). It may put its own callback in the place of the program's. */
static Call *begin(ProfBuildStep step, cl_uint device_count, const cl_device_id *devices,
                   const char *options, Notify *notify, void **data)
{
    if (!prof_private_start())
        return NULL;
    Call *call = calloc(1, sizeof *call);
    if (call && *notify && prof_add(waiting_count, 1) > MAX_WAITING) {
        prof_add(waiting_count, -1);
        free(call);
        call = NULL;
    }
    if (!call) {
        prof_private_count_loss(PROF_LOSS_MEMORY, prof_private_name(steps[step].name));
        return NULL;
    }
    ProfBuild *build = &call->build;
    build->step = step;
    build->options = options ? strdup(options) : NULL;
    for (cl_uint i = 0; devices && i < device_count && i < PROF_MAX_BUILD_DEVICES; i++)
        build->devices[build->device_count++] = devices[i];
    call->references = *notify ? 2 : 1;
    if (*notify) {
        call->notify = *notify;
        call->data = *data;
        *notify = on_built;
        *data = call;
    }
    return call;
}

static void start_clock(Call *call, ProfBuildStep step)
{
    prof_private_begin(steps[step].name);
    if (call)
        call->build.began = prof_private_now();
}

/* Any other error means that the driver did not try. */
static bool is_failure(cl_int error)
{
    return error == CL_BUILD_PROGRAM_FAILURE || error == CL_COMPILE_PROGRAM_FAILURE ||
           error == CL_LINK_PROGRAM_FAILURE || error == CL_INVALID_BUILD_OPTIONS ||
           error == CL_INVALID_COMPILER_OPTIONS || error == CL_INVALID_LINKER_OPTIONS ||
           error == CL_INVALID_BINARY;
}

static void end(Call *call, ProfBuildStep step, cl_program program, cl_int error)
{
    int saved_errno = errno;
    prof_private_end(steps[step].name);
    if (!call)
        return;
    call->was_accepted = error == CL_SUCCESS;
    if ((is_failure(error) || (error == CL_SUCCESS && !call->notify)) && claim(call, program))
        prof_build_record(&call->build, program, error != CL_SUCCESS);
    drop_reference(call);
    errno = saved_errno;
}

static cl_int hook_clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                                  const char *options, Notify notify, void *data)
{
    Call *call = begin(PROF_STEP_BUILD, count, devices, options, &notify, &data);
    if (call)
        prof_program_look_up(program, &call->build.program);
    start_clock(call, PROF_STEP_BUILD);
    cl_int error = prof_driver.clBuildProgram(program, count, devices, options, notify, data);
    end(call, PROF_STEP_BUILD, program, error);
    return error;
}

/* The program is noted before the driver's call, since `notify` may go on to link it. */
static cl_int hook_clCompileProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                                    const char *options, cl_uint header_count,
                                    const cl_program *headers, const char **header_names,
                                    Notify notify, void *data)
{
    prof_program_note_compiling(program, options, header_count, headers);
    Call *call = begin(PROF_STEP_COMPILE, count, devices, options, &notify, &data);
    if (call)
        prof_program_look_up(program, &call->build.program);
    start_clock(call, PROF_STEP_COMPILE);
    cl_int error = prof_driver.clCompileProgram(program, count, devices, options, header_count,
                                                headers, header_names, notify, data);
    end(call, PROF_STEP_COMPILE, program, error);
    return error;
}

/* The callback remembers the new program too, since it may use that before this returns. */
static cl_program hook_clLinkProgram(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const char *options, cl_uint part_count,
                                     const cl_program *parts, Notify notify, void *data,
                                     cl_int *callers_error)
{
    ProfProgramInfo linked;
    prof_program_join(&linked, part_count, parts);
    Call *call = begin(PROF_STEP_LINK, count, devices, options, &notify, &data);
    if (call)
        call->build.program = linked;
    start_clock(call, PROF_STEP_LINK);
    cl_int own_error = CL_SUCCESS, *error = callers_error ? callers_error : &own_error;
    cl_program program = prof_driver.clLinkProgram(context, count, devices, options, part_count,
                                                   parts, notify, data, error);
    prof_program_remember(program, &linked);
    end(call, PROF_STEP_LINK, program, *error);
    return program;
}

void prof_hook_builds(cl_icd_dispatch *table)
{
    PROF_HOOK(table, clBuildProgram);
    PROF_HOOK(table, clCompileProgram);
    PROF_HOOK(table, clLinkProgram);
}
