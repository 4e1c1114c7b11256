/* user [LOADER]: enqueues three markers, through the loader that it opens or else was linked with.
 * It knows nothing of libprof, and closes the loader with a fourth still unseen. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <unistd.h>

#define CALL(function) ((__typeof__(function) *)dlsym(loader, #function))

/* Its own timer happens to have these names. */
void prof_begin(void);
void prof_end(void);

void prof_begin(void)
{
    _exit(4);
}

void prof_end(void)
{
    _exit(4);
}

int main(int argc, char **argv)
{
    void *loader = dlopen(argc > 1 ? argv[1] : NULL, RTLD_NOW);
    cl_platform_id platform;
    cl_device_id device;
    if (!loader || CALL(clGetPlatformIDs)(1, &platform, NULL) != CL_SUCCESS)
        return 3;
    CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = CALL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = CALL(clCreateCommandQueue)(context, device, 0, NULL);
    for (int i = 0; i < 3; i++)
        CALL(clEnqueueMarkerWithWaitList)(queue, 0, NULL, NULL);
    CALL(clFinish)(queue);
    CALL(clEnqueueBarrierWithWaitList)(queue, 0, NULL, NULL);
    dlclose(loader);
    usleep(50000);
    return 0;
}
