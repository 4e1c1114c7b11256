#include "support/mock.h"

#include <glib.h>

Mock mock_open(void)
{
    Mock mock;
    g_setenv("OCL_ICD_VENDORS", g_getenv("TEST_MOCK"), TRUE);
    g_assert_cmpint(clGetPlatformIDs(1, &mock.platform, NULL), ==, CL_SUCCESS);
    mock.control = clGetExtensionFunctionAddressForPlatform(mock.platform, MOCK_CONTROL);
    clGetDeviceIDs(mock.platform, CL_DEVICE_TYPE_ALL, 2, mock.devices, NULL);
    mock.context = clCreateContext(NULL, 2, mock.devices, NULL, NULL, NULL);
    mock.queue = clCreateCommandQueue(mock.context, mock.devices[0], 0, NULL);
    return mock;
}

cl_int mock_launch(const Mock *mock, size_t items, cl_event *event)
{
    return clEnqueueNDRangeKernel(mock->queue, (cl_kernel)mock->context, 1, NULL, &items, NULL, 0,
                                  NULL, event);
}

cl_event mock_launch_lasting(const Mock *mock, uint64_t ns)
{
    cl_event event;
    mock->control->duration_ns = ns;
    mock_launch(mock, 1, &event);
    return event;
}
