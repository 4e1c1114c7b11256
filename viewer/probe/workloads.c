/* Only OpenCL 1.1 is used, which every driver has. Nothing is released but events, since the
 * process ends after one workload. */
#include "probe/workloads.h"

#include "probe/calls.h"
#include "segment/ticks.h"

#include <math.h>
#include <stdio.h>

#define BUFFER_BYTES 65536
#define ITEMS 256

#define COMMANDS_NS (2 * PROF_NS_PER_SECOND)
#define MIN_ROUNDS 8
#define REST_NS 2000000

/* The long kernel grows until it takes this long, so that the two queues overlap. */
#define LONG_KERNEL_NS 500000
#define MAX_TURNS (1 << 20)

#define COST_NS (PROF_NS_PER_SECOND / 8)
#define MIN_COST_ROUNDS 3
#define BATCH 200
#define AWAITED 20

static const char *source =
    "kernel void long_work(global uint *data, uint turns) {\n"
    "    uint x = data[get_global_id(0)];\n"
    "    for (uint i = 0; i < turns; i++) x = (x ^ x >> 7) * 69069u + i;\n"
    "    data[get_global_id(0)] = x;\n"
    "}\n"
    "kernel void short_work(global uint *data) { data[get_global_id(0)] += 1; }\n"
    "kernel void " PROF_PROBE_PLAIN_KERNEL "(global uint *data) {}\n";

typedef struct {
    cl_device_id device;
    cl_context context;
    cl_program program;
} Setup;

static Setup set_up(cl_device_id device)
{
    cl_platform_id platform;
    MUST(clGetDeviceInfo, device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    Setup setup = {device, CREATE(clCreateContext, properties, 1, &device, NULL, NULL), NULL};
    setup.program = CREATE(clCreateProgramWithSource, setup.context, 1, &source, NULL);
    cl_int error = CALL(clBuildProgram, setup.program, 1, &device, "", NULL, NULL);
    if (error != CL_SUCCESS) {
        static char log[65536];
        CALL(clGetProgramBuildInfo, setup.program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1,
             log, NULL);
        fputs(log, stderr);
        prof_probe_give_up("clBuildProgram gave error %d", error);
    }
    return setup;
}

static cl_mem create_buffer(const Setup *setup)
{
    static char zeroes[BUFFER_BYTES];
    return CREATE(clCreateBuffer, setup->context, CL_MEM_COPY_HOST_PTR, BUFFER_BYTES, zeroes);
}

static cl_kernel create_kernel(const Setup *setup, const char *name, cl_mem buffer)
{
    cl_kernel kernel = CREATE(clCreateKernel, setup->program, name);
    MUST(clSetKernelArg, kernel, 0, sizeof buffer, &buffer);
    return kernel;
}

static void launch(cl_command_queue queue, cl_kernel kernel, size_t items, cl_event *event)
{
    MUST(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &items, NULL, 0, NULL, event);
}

static ProfProbeMoment now(void)
{
    return (ProfProbeMoment){prof_read_counter(), prof_read_clock(CLOCK_MONOTONIC)};
}

/* Each queue has its own buffers, so that neither waits for the other. */
typedef struct {
    cl_command_queue queues[PROF_PROBE_QUEUES];
    cl_mem buffers[PROF_PROBE_QUEUES], copy;
    cl_kernel kernels[PROF_PROBE_TYPE_COUNT];
} Round;

static cl_event enqueue(const Round *round, ProfProbeType type)
{
    static char written[BUFFER_BYTES], read[BUFFER_BYTES];
    ProfProbeTypeInfo info = prof_probe_type_info(type);
    cl_command_queue queue = round->queues[info.queue];
    cl_mem buffer = round->buffers[info.queue];
    cl_event event = NULL;
    if (type == PROF_PROBE_WRITE)
        MUST(clEnqueueWriteBuffer, queue, buffer, CL_FALSE, 0, info.bytes, written, 0, NULL,
             &event);
    else if (type == PROF_PROBE_COPY)
        MUST(clEnqueueCopyBuffer, queue, buffer, round->copy, 0, 0, info.bytes, 0, NULL, &event);
    else if (type == PROF_PROBE_READ)
        MUST(clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, info.bytes, read, 0, NULL, &event);
    else
        launch(queue, round->kernels[type], ITEMS, &event);
    return event;
}

static uint64_t ask_timestamp(cl_event event, cl_profiling_info which)
{
    cl_ulong ns = 0;
    return CALL(clGetEventProfilingInfo, event, which, sizeof ns, &ns, NULL) == CL_SUCCESS ? ns : 0;
}

static void run_round(const Round *round, ProfProbeCommand commands[PROF_PROBE_TYPE_COUNT])
{
    cl_event events[PROF_PROBE_TYPE_COUNT];
    for (ProfProbeType type = 0; type < PROF_PROBE_TYPE_COUNT; type++) {
        commands[type].before_call = now();
        events[type] = enqueue(round, type);
        commands[type].after_call = now();
        if (type == PROF_PROBE_COPY)
            MUST(clFlush, round->queues[0]);
    }
    for (int i = 0; i < PROF_PROBE_QUEUES; i++)
        MUST(clFinish, round->queues[i]);
    ProfProbeMoment finished = now();
    for (ProfProbeType type = 0; type < PROF_PROBE_TYPE_COUNT; type++) {
        ProfProbeCommand *command = &commands[type];
        command->seen_finished = finished;
        command->queued = ask_timestamp(events[type], CL_PROFILING_COMMAND_QUEUED);
        command->submitted = ask_timestamp(events[type], CL_PROFILING_COMMAND_SUBMIT);
        command->start = ask_timestamp(events[type], CL_PROFILING_COMMAND_START);
        command->end = ask_timestamp(events[type], CL_PROFILING_COMMAND_END);
        MUST(clReleaseEvent, events[type]);
    }
}

static Round prepare_round(const Setup *setup)
{
    Round round = {.copy = create_buffer(setup)};
    for (int i = 0; i < PROF_PROBE_QUEUES; i++) {
        round.queues[i] =
            CREATE(clCreateCommandQueue, setup->context, setup->device, CL_QUEUE_PROFILING_ENABLE);
        round.buffers[i] = create_buffer(setup);
    }
    for (ProfProbeType type = 0; type < PROF_PROBE_TYPE_COUNT; type++) {
        ProfProbeTypeInfo info = prof_probe_type_info(type);
        if (info.bytes == 0)
            round.kernels[type] = create_kernel(setup, info.name, round.buffers[info.queue]);
    }
    return round;
}

static void run_rounds(const Setup *setup)
{
    ProfProbeResults *results = prof_probe_results;
    Round round = prepare_round(setup);
    cl_uint turns = 1;
    uint64_t began = 0;
    for (int done = 0; results->command_count + PROF_PROBE_TYPE_COUNT <= PROF_PROBE_MAX_COMMANDS &&
                       (done < MIN_ROUNDS || now().ns - began < COMMANDS_NS);
         done++) {
        ProfProbeCommand *commands = results->commands + results->command_count;
        MUST(clSetKernelArg, round.kernels[PROF_PROBE_LONG_KERNEL], 1, sizeof turns, &turns);
        run_round(&round, commands);
        results->command_count += PROF_PROBE_TYPE_COUNT;
        /* By the host's clock, since the device's is what is in doubt. */
        if (commands->seen_finished.ns - commands->before_call.ns < LONG_KERNEL_NS &&
            turns < MAX_TURNS)
            turns *= 2;
        /* The first round may have compiled the kernels. */
        if (done == 0)
            began = now().ns;
        prof_nap(REST_NS);
    }
}

static void run_plain_launches(const Setup *setup)
{
    cl_command_queue queue = CREATE(clCreateCommandQueue, setup->context, setup->device, 0);
    cl_kernel kernel = create_kernel(setup, PROF_PROBE_PLAIN_KERNEL, create_buffer(setup));
    for (int i = 0; i < PROF_PROBE_PLAIN_LAUNCHES; i++)
        launch(queue, kernel, 1, NULL);
    MUST(clFinish, queue);
    cl_command_queue_properties properties = 0;
    MUST(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    prof_probe_results->shows_profiling = (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
}

void prof_probe_run_commands(cl_device_id device)
{
    Setup setup = set_up(device);
    run_rounds(&setup);
    run_plain_launches(&setup);
}

/* The quickest round counts, since other work on the machine only ever adds time. */
static double time_launches(cl_command_queue queue, cl_kernel kernel, int batches, int per_batch)
{
    double best = INFINITY;
    uint64_t began = now().ns;
    for (int done = 0; done < MIN_COST_ROUNDS || now().ns - began < COST_NS; done++) {
        uint64_t start = now().ns;
        for (int batch = 0; batch < batches; batch++) {
            for (int i = 0; i < per_batch; i++)
                launch(queue, kernel, 1, NULL);
            MUST(clFinish, queue);
        }
        double each = (double)(now().ns - start) / (batches * per_batch);
        best = each < best ? each : best;
    }
    return best;
}

void prof_probe_measure_cost(cl_device_id device)
{
    Setup setup = set_up(device);
    cl_command_queue queue = CREATE(clCreateCommandQueue, setup.context, device, 0);
    cl_kernel kernel = create_kernel(&setup, PROF_PROBE_PLAIN_KERNEL, create_buffer(&setup));
    launch(queue, kernel, 1, NULL);
    MUST(clFinish, queue);
    prof_probe_results->batched_ns = time_launches(queue, kernel, 1, BATCH);
    prof_probe_results->awaited_ns = time_launches(queue, kernel, AWAITED, 1);
}
