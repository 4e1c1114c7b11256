#include "opencl/layer/extension-memory.h"

#include "opencl/layer/errors.h"
#include "opencl/layer/memory.h"
#include "record/plugin/plugin-api.h"

#include <string.h>

/* The places of a function's parameters. The context is first, so 0 is none. */
typedef struct {
    const char *name;
    unsigned error, size, device; /* one with no size makes a memory object */
} Allocator;

static ProfWord allocate(const ProfExtension *extension, ProfWord *words)
{
    const Allocator *at = extension->data;
    cl_int own_error = CL_SUCCESS,
           *error = words[at->error] ? (cl_int *)words[at->error] : &own_error;
    words[at->error] = (ProfWord)error;
    prof_private_begin(extension->name);
    ProfWord result = prof_extension_call(extension, words);
    if (result && at->size)
        prof_memory_add_block(extension->name, (cl_context)words[0],
                              at->device ? (cl_device_id)words[at->device] : NULL, (void *)result,
                              words[at->size]);
    else if (result)
        prof_memory_add_object(extension->name, (cl_mem)result);
    prof_private_end(extension->name);
    if (!result && *error != CL_SUCCESS)
        prof_error_count(extension->name, *error, NULL);
    return result;
}

static ProfWord free_block(const ProfExtension *extension, ProfWord *words)
{
    prof_private_begin(extension->name);
    prof_memory_free_block((void *)words[1]);
    ProfWord result = prof_extension_call(extension, words);
    prof_private_end(extension->name);
    if ((cl_int)result != CL_SUCCESS)
        prof_error_count(extension->name, (cl_int)result, NULL);
    return result;
}

ProfExtensionHandler prof_extension_find_allocator(const char *name, const void **data)
{
    static const Allocator allocators[] = {
        {"clCreateBufferWithPropertiesINTEL", .error = 5},
        {"clCreateImageWithPropertiesINTEL", .error = 6},
        {"clDeviceMemAllocINTEL", .error = 5, .size = 3, .device = 1},
        {"clHostMemAllocINTEL", .error = 4, .size = 2},
        {"clSharedMemAllocINTEL", .error = 5, .size = 3, .device = 1},
    };
    for (size_t i = 0; i < sizeof allocators / sizeof *allocators; i++) {
        if (strcmp(name, allocators[i].name) == 0) {
            *data = &allocators[i];
            return allocate;
        }
    }
    return strcmp(name, "clMemFreeINTEL") == 0 || strcmp(name, "clMemBlockingFreeINTEL") == 0
               ? free_block
               : NULL;
}
