/* Four threads enqueue 200 kernels each, and wait for some of them. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>

#define THREADS 4

static cl_device_id device;
static cl_context context;
static cl_program program;

static void *enqueue(void *unused)
{
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = clCreateKernel(program, "increase", NULL);
    cl_int values[64] = {0};
    cl_mem buffer = clCreateBuffer(context, 0, sizeof values, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    for (int i = 0; i < 200; i++) {
        size_t items = 64;
        clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    }
    clFinish(queue);
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    return unused;
}

int main(void)
{
    const char *source = "kernel void increase(global int *a) { a[get_global_id(0)]++; }";
    cl_platform_id platform = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, NULL, NULL, NULL) != CL_SUCCESS)
        return 1;
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, enqueue, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
