#include "opencl/layer/extension-commands.h"

#include "opencl/layer/capture.h"
#include "opencl/layer/errors.h"

#include <errno.h>
#include <string.h>

/* The places of a function's parameters. The queue is the first, so 0 can stand for none. */
typedef struct {
    const char *name;
    ProfKind kind;
    unsigned event, bytes, is_blocking;
} Signature;

/* As in the Khronos registry. events.c has the types of their commands. */
static const Signature signatures[] = {
    {"clEnqueueMemcpyINTEL", PROF_KIND_TRANSFER, .event = 7, .bytes = 4, .is_blocking = 1},
    {"clEnqueueMemFillINTEL", PROF_KIND_TRANSFER, .event = 7, .bytes = 4},
    {"clEnqueueMemsetINTEL", PROF_KIND_TRANSFER, .event = 6, .bytes = 3},
    {"clEnqueueMigrateMemINTEL", PROF_KIND_TRANSFER, .event = 6, .bytes = 2},
    {"clEnqueueMemAdviseINTEL", PROF_KIND_COMMAND, .event = 6},
    {"clEnqueueReadHostPipeINTEL", PROF_KIND_TRANSFER, .event = 8, .bytes = 5, .is_blocking = 3},
    {"clEnqueueWriteHostPipeINTEL", PROF_KIND_TRANSFER, .event = 8, .bytes = 5, .is_blocking = 3},
    {"clEnqueueAcquireVA_APIMediaSurfacesINTEL", PROF_KIND_COMMAND, .event = 5},
    {"clEnqueueReleaseVA_APIMediaSurfacesINTEL", PROF_KIND_COMMAND, .event = 5},
    {"clEnqueueWaitSemaphoresKHR", PROF_KIND_COMMAND, .event = 6},
    {"clEnqueueSignalSemaphoresKHR", PROF_KIND_COMMAND, .event = 6},
    {"clEnqueueAcquireExternalMemObjectsKHR", PROF_KIND_COMMAND, .event = 5},
    {"clEnqueueReleaseExternalMemObjectsKHR", PROF_KIND_COMMAND, .event = 5},
    {"clEnqueueMigrateMemObjectEXT", PROF_KIND_TRANSFER, .event = 6},
    {"clEnqueueSVMFreeARM", PROF_KIND_COMMAND, .event = 7},
    {"clEnqueueSVMMemcpyARM", PROF_KIND_TRANSFER, .event = 7, .bytes = 4, .is_blocking = 1},
    {"clEnqueueSVMMemFillARM", PROF_KIND_TRANSFER, .event = 7, .bytes = 4},
    {"clEnqueueSVMMapARM", PROF_KIND_TRANSFER, .event = 7, .bytes = 4, .is_blocking = 1},
    {"clEnqueueSVMUnmapARM", PROF_KIND_TRANSFER, .event = 4},
    {"clEnqueueAcquireGrallocObjectsIMG", PROF_KIND_COMMAND, .event = 5},
    {"clEnqueueReleaseGrallocObjectsIMG", PROF_KIND_COMMAND, .event = 5},
    {"clEnqueueGenerateMipmapIMG", PROF_KIND_COMMAND, .event = 8},
};

const void *prof_extension_find_signature(const char *name)
{
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++)
        if (strcmp(signatures[i].name, name) == 0)
            return &signatures[i];
    return NULL;
}

ProfWord prof_extension_enqueue(const ProfExtension *extension, ProfWord *words)
{
    const Signature *signature = extension->data;
    cl_bool is_blocking = signature->is_blocking && (cl_bool)words[signature->is_blocking];
    ProfCapture capture;
    words[signature->event] = (ProfWord)prof_capture_begin(
        &capture, signature->name, signature->kind, (cl_command_queue)words[0], is_blocking,
        (cl_event *)words[signature->event]);
    ProfWord result = prof_extension_call(extension, words);
    if (prof_capture_returned(&capture, (cl_int)result)) {
        if (signature->bytes)
            capture.command.record.values[PROF_VALUE_BYTES] = words[signature->bytes];
        prof_capture_end(&capture);
    }
    return result;
}

void prof_extension_count_untimed(const char *name)
{
    int saved_errno = errno;
    if (prof_private_start())
        prof_private_count_loss(PROF_LOSS_CL_EXTENSION, prof_private_name(name));
    errno = saved_errno;
}

ProfWord prof_extension_enqueue_untimed(const ProfExtension *extension, ProfWord *words)
{
    ProfWord result = prof_extension_call(extension, words);
    /* Errors are small and negative; anything else is success, or a mapping's address. */
    if ((cl_int)result < CL_SUCCESS && (cl_int)result >= INT16_MIN)
        prof_error_count(extension->name, (cl_int)result, NULL);
    else if (!prof_private_is_paused())
        prof_extension_count_untimed(extension->name);
    return result;
}
