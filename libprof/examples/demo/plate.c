#include "plate.h"

#include <CL/cl.h>
#include <prof-opencl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIFFUSION_STEPS 6 /* even, so that the result is back in the first buffer */
#define FIELD_BYTES (PLATE_CELLS * sizeof(cl_int))

static const char source[] =
    "#define CELL(x, y) (((y) + SIDE) % SIDE * SIDE + ((x) + SIDE) % SIDE)\n"
    "kernel void deposit(global int *heat, global const int *deposits) {\n"
    "    heat[get_global_id(0)] += deposits[get_global_id(0)];\n"
    "}\n"
    "kernel void diffuse(global const int *from, global int *to) {\n"
    "    int i = get_global_id(0), x = i % SIDE, y = i / SIDE, here = from[i];\n"
    "    to[i] = here + (from[CELL(x - 1, y)] - here) / 5 + (from[CELL(x + 1, y)] - here) / 5\n"
    "                 + (from[CELL(x, y - 1)] - here) / 5 + (from[CELL(x, y + 1)] - here) / 5;\n"
    "}\n"
    "kernel void radiate(global int *heat, global long *books) {\n"
    "    int y = get_global_id(0);\n"
    "    long kept = 0, lost = 0;\n"
    "    for (int i = y * SIDE; i < (y + 1) * SIDE; i++) {\n"
    "        lost += heat[i] / 64;\n"
    "        kept += heat[i] -= heat[i] / 64;\n"
    "    }\n"
    "    books[2 * y] = kept;\n"
    "    books[2 * y + 1] = lost;\n"
    "}\n";

struct Plate {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel deposit, diffuse, radiate;
    cl_mem heat[2], deposits, books;
    int64_t escaped;
};

static void check(cl_int error, const char *what)
{
    if (error != CL_SUCCESS) {
        fprintf(stderr, "prof-demo: cannot %s (OpenCL error %d)\n", what, error);
        exit(EXIT_FAILURE);
    }
}

static cl_device_id first_device(void)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    cl_device_id device = NULL;
    clGetPlatformIDs(16, platforms, &count);
    for (cl_uint i = 0; i < count && i < 16 && !device; i++)
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    check(device ? CL_SUCCESS : CL_DEVICE_NOT_FOUND, "find a device; PoCL provides one");
    return device;
}

static cl_kernel new_kernel(const Plate *plate, const char *name)
{
    cl_int error;
    cl_kernel kernel = clCreateKernel(plate->program, name, &error);
    check(error, "create a kernel");
    return kernel;
}

static cl_mem new_field(const Plate *plate)
{
    static cl_int zeroes[PLATE_CELLS];
    cl_int error;
    cl_mem field =
        clCreateBuffer(plate->context, CL_MEM_COPY_HOST_PTR, FIELD_BYTES, zeroes, &error);
    check(error, "create a buffer");
    return field;
}

Plate *plate_new(void)
{
    PROF_SCOPE("set up OpenCL");
    Plate *plate = calloc(1, sizeof *plate);
    check(plate ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, "allocate the plate");

    cl_int error;
    cl_device_id device = first_device();
    plate->context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    check(error, "create a context");
    plate->queue = clCreateCommandQueue(plate->context, device, CL_QUEUE_PROFILING_ENABLE, &error);
    check(error, "create a queue");

    PROF_BEGIN("compile");
    char options[32];
    snprintf(options, sizeof options, "-DSIDE=%d", PLATE_SIDE);
    plate->program =
        clCreateProgramWithSource(plate->context, 1, (const char *[]){source}, NULL, &error);
    check(error, "load the kernels");
    check(clBuildProgram(plate->program, 1, &device, options, NULL, NULL), "build the kernels");
    PROF_END("compile");

    plate->deposit = new_kernel(plate, "deposit");
    plate->diffuse = new_kernel(plate, "diffuse");
    plate->radiate = new_kernel(plate, "radiate");
    plate->heat[0] = new_field(plate);
    plate->heat[1] = new_field(plate);
    plate->deposits = new_field(plate);
    plate->books = new_field(plate);
    return plate;
}

void plate_free(Plate *plate)
{
    clReleaseMemObject(plate->books);
    clReleaseMemObject(plate->deposits);
    clReleaseMemObject(plate->heat[1]);
    clReleaseMemObject(plate->heat[0]);
    clReleaseKernel(plate->radiate);
    clReleaseKernel(plate->diffuse);
    clReleaseKernel(plate->deposit);
    clReleaseProgram(plate->program);
    clReleaseCommandQueue(plate->queue);
    clReleaseContext(plate->context);
    free(plate);
}

/* libprof keeps the event for as long as it needs it. */
static void profile(cl_event event, const char *name)
{
    prof_cl_event(event, name);
    clReleaseEvent(event);
}

static void launch(const Plate *plate, cl_kernel kernel, const char *name, size_t items,
                   cl_mem first, cl_mem second)
{
    cl_event event;
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &first), "set an argument");
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &second), "set an argument");
    check(clEnqueueNDRangeKernel(plate->queue, kernel, 1, NULL, &items, NULL, 0, NULL, &event),
          "launch a kernel");
    profile(event, name);
}

static void download(const Plate *plate, cl_mem buffer, const char *name, size_t size, void *to)
{
    cl_event event;
    check(clEnqueueReadBuffer(plate->queue, buffer, CL_FALSE, 0, size, to, 0, NULL, &event),
          "read a buffer");
    profile(event, name);
}

static void enqueue_step(const Plate *plate, const int32_t *deposits)
{
    PROF_SCOPE("conduct");
    cl_event event;
    check(clEnqueueWriteBuffer(plate->queue, plate->deposits, CL_FALSE, 0, FIELD_BYTES, deposits, 0,
                               NULL, &event),
          "write a buffer");
    profile(event, "upload deposits");
    launch(plate, plate->deposit, "deposit", PLATE_CELLS, plate->heat[0], plate->deposits);
    for (int step = 0; step < DIFFUSION_STEPS; step++)
        launch(plate, plate->diffuse, "diffuse", PLATE_CELLS, plate->heat[step % 2],
               plate->heat[1 - step % 2]);
    launch(plate, plate->radiate, "radiate", PLATE_SIDE, plate->heat[0], plate->books);
}

int64_t plate_step(Plate *plate, const int32_t *deposits, int32_t *heat)
{
    PROF_SCOPE("plate");
    enqueue_step(plate, deposits);

    PROF_BEGIN("fetch results");
    cl_long books[PLATE_SIDE][2];
    download(plate, plate->heat[0], "download heat", FIELD_BYTES, heat);
    download(plate, plate->books, "download books", sizeof books, books);
    check(clFinish(plate->queue), "finish the queue");
    PROF_END("fetch results");

    int64_t kept = 0;
    for (int y = 0; y < PLATE_SIDE; y++) {
        kept += books[y][0];
        plate->escaped += books[y][1];
    }
    return kept + plate->escaped;
}

static int32_t inflow(const int32_t *heat, int x, int y, int32_t here)
{
    return (heat[(y + PLATE_SIDE) % PLATE_SIDE * PLATE_SIDE + (x + PLATE_SIDE) % PLATE_SIDE] -
            here) /
           5;
}

static void diffuse_on_host(const int32_t *from, int32_t *to)
{
    PROF_SCOPE("diffuse on host");
    for (int i = 0; i < PLATE_CELLS; i++) {
        int x = i % PLATE_SIDE, y = i / PLATE_SIDE;
        to[i] = from[i] + inflow(from, x - 1, y, from[i]) + inflow(from, x + 1, y, from[i]) +
                inflow(from, x, y - 1, from[i]) + inflow(from, x, y + 1, from[i]);
    }
}

bool plate_step_matches(int32_t *before, const int32_t *deposits, const int32_t *after)
{
    static int32_t scratch[PLATE_CELLS];
    for (int i = 0; i < PLATE_CELLS; i++)
        before[i] += deposits[i];
    for (int step = 0; step < DIFFUSION_STEPS; step += 2) {
        diffuse_on_host(before, scratch);
        diffuse_on_host(scratch, before);
    }
    for (int i = 0; i < PLATE_CELLS; i++)
        before[i] -= before[i] / 64;
    return memcmp(before, after, FIELD_BYTES) == 0;
}
