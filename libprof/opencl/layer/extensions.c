/* Hands out the wrappers of extensions' functions: see extension.h. */
#include "opencl/layer/command-buffers.h"
#include "opencl/layer/errors.h"
#include "opencl/layer/extension-commands.h"
#include "opencl/layer/extension-memory.h"
#include "opencl/layer/hooks.h"
#include "opencl/layer/programs.h"
#include "opencl/layer/queues.h"
#include "record/plugin/plugin-api.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define ENQUEUE_PREFIX "clEnqueue"

static ProfWord create_queue(const ProfExtension *extension, ProfWord *words)
{
    return (ProfWord)prof_queue_create((ProfCreateQueueFunc)extension->real, (cl_context)words[0],
                                       (cl_device_id)words[1], (cl_queue_properties *)words[2],
                                       (cl_int *)words[3]);
}

static ProfWord create_program_from_il(const ProfExtension *extension, ProfWord *words)
{
    cl_int own_error = CL_SUCCESS, *error = words[3] ? (cl_int *)words[3] : &own_error;
    words[3] = (ProfWord)error;
    prof_private_begin(extension->name);
    cl_program program = (cl_program)prof_extension_call(extension, words);
    prof_program_note_il(program, (const void *)words[1], words[2]);
    prof_private_end(extension->name);
    if (*error != CL_SUCCESS)
        prof_error_count(extension->name, *error, NULL);
    return (ProfWord)program;
}

/* The ordinary enqueue calls are in extension-commands.c. */
static const struct {
    const char *name;
    ProfExtensionHandler handler;
} handlers[] = {
    {"clCreateCommandBufferKHR", prof_command_buffer_create},
    {"clCreateCommandQueueWithPropertiesKHR", create_queue},
    {"clCreateProgramWithILKHR", create_program_from_il},
    {"clEnqueueCommandBufferKHR", prof_command_buffer_enqueue},
    {"clRemapCommandBufferKHR", prof_command_buffer_remap},
};

#define EIGHT(each, high)                                                               \
    each(high##0) each(high##1) each(high##2) each(high##3) each(high##4) each(high##5) \
        each(high##6) each(high##7)
#define SIXTEEN(each, high, one, other) EIGHT(each, high##one) EIGHT(each, high##other)
#define SIXTY_FOUR(each, high) \
    SIXTEEN(each, high, 0, 1)  \
    SIXTEEN(each, high, 2, 3) SIXTEEN(each, high, 4, 5) SIXTEEN(each, high, 6, 7)
#define FOR_EACH_NUMBER(each) SIXTY_FOUR(each, 00) SIXTY_FOUR(each, 01)
#define MAX_EXTENSIONS 128

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ProfExtension extensions[MAX_EXTENSIONS];

#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p
#define DEFINE_WRAPPER(number)                                                    \
    static ProfWord wrapper_##number(PROF_WORDS)                                  \
    {                                                                             \
        return extensions[number].handler(&extensions[number],                    \
                                          (ProfWord[PROF_MAX_WORDS]){ARGUMENTS}); \
    }
#define NAME_WRAPPER(number) wrapper_##number,

FOR_EACH_NUMBER(DEFINE_WRAPPER)

static ProfWord (*const wrappers[MAX_EXTENSIONS])(PROF_WORDS) = {FOR_EACH_NUMBER(NAME_WRAPPER)};

static void *wrapper_for(void *real, const char *name, ProfExtensionHandler handler,
                         const void *data)
{
    pthread_mutex_lock(&lock);
    ProfExtension *extension = extensions, *end = extensions + MAX_EXTENSIONS;
    while (extension < end && extension->real &&
           (extension->real != real ||
            strncmp(extension->name, name, sizeof extension->name - 1) != 0))
        extension++;
    if (extension < end && !extension->real) {
        *extension = (ProfExtension){.real = real, .handler = handler, .data = data};
        snprintf(extension->name, sizeof extension->name, "%s", name);
    }
    pthread_mutex_unlock(&lock);

    if (extension < end)
        return (void *)wrappers[extension - extensions];
    prof_extension_count_untimed(name);
    return real;
}

/* The loader answers for GL and EGL sharing with its own functions, which do reach the layer. */
static bool is_in_dispatch_table(const char *name)
{
    return strstr(name, "GLObjects") != NULL;
}

static void *substitute(void *real, const char *name)
{
    if (!real)
        return NULL;
    for (size_t i = 0; i < sizeof handlers / sizeof *handlers; i++)
        if (strcmp(name, handlers[i].name) == 0)
            return wrapper_for(real, name, handlers[i].handler, NULL);
    const void *places = NULL;
    ProfExtensionHandler allocator = prof_extension_find_allocator(name, &places);
    if (allocator)
        return wrapper_for(real, name, allocator, places);
    if (strncmp(name, ENQUEUE_PREFIX, strlen(ENQUEUE_PREFIX)) != 0 || is_in_dispatch_table(name))
        return real;
    const void *signature = prof_extension_find_signature(name);
    return wrapper_for(
        real, name, signature ? prof_extension_enqueue : prof_extension_enqueue_untimed, signature);
}

static void *hook_clGetExtensionFunctionAddress(const char *name)
{
    return substitute(prof_driver.clGetExtensionFunctionAddress(name), name);
}

static void *hook_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform,
                                                           const char *name)
{
    return substitute(prof_driver.clGetExtensionFunctionAddressForPlatform(platform, name), name);
}

void prof_hook_extensions(cl_icd_dispatch *table)
{
    PROF_HOOK(table, clGetExtensionFunctionAddress);
    PROF_HOOK(table, clGetExtensionFunctionAddressForPlatform);
}
