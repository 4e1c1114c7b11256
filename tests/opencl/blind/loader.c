/* Starts up as NVIDIA's loader does: it asks the listed drivers, and knows nothing of layers. It
 * then finds no platform, so a program fails unless another loader has taken this one's place. */
#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    (void)room, (void)platforms, (void)count;
    const char *listed = getenv("OCL_ICD_FILENAMES");
    char *files = strdup(listed ? listed : "");
    for (char *rest = files, *file; (file = strsep(&rest, ":"));) {
        void *driver = *file ? dlopen(file, RTLD_NOW) : NULL;
        void *(*ask)(const char *) = driver ? dlsym(driver, "clGetExtensionFunctionAddress") : NULL;
        if (ask)
            ask("clIcdGetPlatformIDsKHR");
    }
    free(files);
    return CL_PLATFORM_NOT_FOUND_KHR;
}
