#include "support/device.h"

#include <glib.h>

/* On a machine with a GPU, the tests still want the runtime whose behaviour they know. */
static cl_platform_id find_pocl(void)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    clGetPlatformIDs(G_N_ELEMENTS(platforms), platforms, &count);
    for (cl_uint i = 0; i < MIN(count, G_N_ELEMENTS(platforms)); i++) {
        char name[256] = "";
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (g_str_equal(name, "Portable Computing Language") || g_getenv("OCL_ICD_VENDORS"))
            return platforms[i];
    }
    g_error("PoCL is not installed");
}

Device device_open(cl_uint index, cl_command_queue_properties properties)
{
    static const char *source = "kernel void bump(global int *x) { x[get_global_id(0)]++; }";
    cl_device_id ids[8];
    cl_uint count = 0;
    clGetDeviceIDs(find_pocl(), CL_DEVICE_TYPE_ALL, G_N_ELEMENTS(ids), ids, &count);
    g_assert_cmpuint(index, <, count);

    Device device = {.id = ids[index],
                     .context = clCreateContext(NULL, 1, &ids[index], NULL, NULL, NULL)};
    device.queue = clCreateCommandQueue(device.context, ids[index], properties, NULL);
    cl_program program = clCreateProgramWithSource(device.context, 1, &source, NULL, NULL);
    g_assert_cmpint(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), ==, CL_SUCCESS);
    device.kernel = clCreateKernel(program, "bump", NULL);
    device.buffer = clCreateBuffer(device.context, 0, DEVICE_ITEMS * sizeof(cl_int), NULL, NULL);
    g_assert_cmpint(clSetKernelArg(device.kernel, 0, sizeof(cl_mem), &device.buffer), ==,
                    CL_SUCCESS);
    return device;
}

cl_event device_launch(const Device *device, cl_event after)
{
    cl_event event;
    cl_int error =
        clEnqueueNDRangeKernel(device->queue, device->kernel, 1, NULL, (size_t[]){DEVICE_ITEMS},
                               NULL, after ? 1 : 0, after ? &after : NULL, &event);
    g_assert_cmpint(error, ==, CL_SUCCESS);
    return event;
}
