/* Extensions are called straight into the driver, past the loader and so past the layer. Their
 * commands cannot be timed, but the program gets a wrapper that counts each one as a loss. */
#include "opencl/layer/hooks.h"
#include "opencl/layer/queues.h"
#include "record/plugin/plugin-api.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define ENQUEUE_PREFIX "clEnqueue"
#define CREATE_QUEUE "clCreateCommandQueueWithPropertiesKHR"

/* Enqueue calls take only integers and pointers, which x86-64 and aarch64 pass one word each and
 * the caller clears away. So passing on more words than a call has fits every signature. */
typedef uintptr_t Word;
#define PARAMETERS                                                                          \
    Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, \
        Word l, Word m, Word n, Word o, Word p
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p
typedef Word (*Enqueue)(PARAMETERS);

typedef struct {
    Enqueue real;
    char name[64];
} Extension;

#define EIGHT(each, high)                                                               \
    each(high##0) each(high##1) each(high##2) each(high##3) each(high##4) each(high##5) \
        each(high##6) each(high##7)
#define FOR_EACH_NUMBER(each) \
    EIGHT(each, 00)           \
    EIGHT(each, 01)           \
    EIGHT(each, 02) EIGHT(each, 03) EIGHT(each, 04) EIGHT(each, 05) EIGHT(each, 06) EIGHT(each, 07)
#define MAX_EXTENSIONS 64

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Extension extensions[MAX_EXTENSIONS];

static void count_untimed(const char *name)
{
    int saved_errno = errno;
    if (prof_private_start())
        prof_private_count_loss(PROF_LOSS_CL_EXTENSION, prof_private_name(name));
    errno = saved_errno;
}

__attribute__((noinline)) static Word call_and_count(const Extension *extension, PARAMETERS)
{
    Word result = extension->real(ARGUMENTS);
    /* Errors are small and negative; anything else is success, or a mapping's address. */
    bool was_enqueued = (cl_int)result >= CL_SUCCESS || (cl_int)result < INT16_MIN;
    if (was_enqueued && !prof_private_is_paused())
        count_untimed(extension->name);
    return result;
}

#define DEFINE_WRAPPER(number)                                 \
    static Word wrapper_##number(PARAMETERS)                   \
    {                                                          \
        return call_and_count(&extensions[number], ARGUMENTS); \
    }
#define NAME_WRAPPER(number) wrapper_##number,

FOR_EACH_NUMBER(DEFINE_WRAPPER)

static const Enqueue wrappers[MAX_EXTENSIONS] = {FOR_EACH_NUMBER(NAME_WRAPPER)};

static void *wrapper_for(void *real, const char *name)
{
    pthread_mutex_lock(&lock);
    Extension *extension = extensions, *end = extensions + MAX_EXTENSIONS;
    while (extension < end && extension->real &&
           (extension->real != (Enqueue)real || strcmp(extension->name, name) != 0))
        extension++;
    if (extension < end && !extension->real) {
        extension->real = (Enqueue)real;
        snprintf(extension->name, sizeof extension->name, "%s", name);
    }
    pthread_mutex_unlock(&lock);

    if (extension < end)
        return (void *)wrappers[extension - extensions];
    count_untimed(name);
    return real;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     const cl_queue_properties *list, cl_int *error)
{
    cl_platform_id platform = NULL;
    prof_driver.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform,
                                NULL);
    void *real =
        platform ? prof_driver.clGetExtensionFunctionAddressForPlatform(platform, CREATE_QUEUE) : 0;
    if (real)
        return prof_queue_create((ProfCreateQueueFunc)real, context, device, list, error);
    if (error)
        *error = CL_INVALID_DEVICE;
    return NULL;
}

/* The loader answers for GL and EGL sharing with its own functions, which do reach the layer. */
static bool is_in_dispatch_table(const char *name)
{
    return strstr(name, "GLObjects") != NULL;
}

static void *substitute(void *real, const char *name)
{
    if (real && strcmp(name, CREATE_QUEUE) == 0)
        return (void *)create_queue;
    if (real && strncmp(name, ENQUEUE_PREFIX, strlen(ENQUEUE_PREFIX)) == 0 &&
        !is_in_dispatch_table(name))
        return wrapper_for(real, name);
    return real;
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
