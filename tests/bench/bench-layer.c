/* bench-layer LAYER [OTHER]: what the layer adds to an empty kernel on PoCL, and whether memory
 * stays flat. OTHER is another build of the layer, to compare with.
 * A loader reads its layers once, so the sides are worker processes that take turns. */
#include "core/discovery/source-lookup.h"
#include "core/formats/load.h"
#include "measure.h"
#include "segment/ticks.h"
#include "support/device.h"

#include <stdio.h>

#define ROUNDS 210
#define ROUNDS_PER_START 21
#define BATCH 10000

/* The longest backlog so far decides the last few percent. A leak of 3 bytes a launch is more. */
#define FLAT 1.05

typedef enum {
    SIDE_NONE,
    SIDE_BY_HAND, /* the least that the driver charges for timing: see read_times() */
    SIDE_LAYER,
    SIDE_OTHER,
    SIDE_COUNT,
} Side;

static void read_times(const cl_event *events)
{
    static const cl_profiling_info times[] = {CL_PROFILING_COMMAND_QUEUED,
                                              CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END};
    for (int i = 0; i < BATCH; i++) {
        cl_ulong ns;
        for (size_t j = 0; j < G_N_ELEMENTS(times); j++)
            g_assert_cmpint(clGetEventProfilingInfo(events[i], times[j], sizeof ns, &ns, NULL), ==,
                            CL_SUCCESS);
        clReleaseEvent(events[i]);
    }
}

static void churn_buffers(const Device *device)
{
    for (int i = 0; i < BATCH / 2; i++) {
        cl_mem buffer = clCreateBuffer(device->context, 0, 64, NULL, NULL);
        /* Half are released while a command still needs them. */
        if (i % 2)
            clEnqueueFillBuffer(device->queue, buffer, "", 1, 0, 64, 0, NULL, NULL);
        clReleaseMemObject(buffer);
    }
    clFinish(device->queue);
}

/* For each byte that it reads it runs a batch, after some buffers for a "b", and answers with ns
 * per launch and its memory. */
static void work(gboolean by_hand)
{
    static cl_event events[BATCH];
    Device device = device_open(0, by_hand ? CL_QUEUE_PROFILING_ENABLE : 0);
    const char *source = "kernel void empty(void) {}";
    cl_program program = clCreateProgramWithSource(device.context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "empty", NULL);
    for (int order; (order = getchar()) != EOF;) {
        if (order == 'b')
            churn_buffers(&device);
        uint64_t start = prof_read_clock(CLOCK_MONOTONIC);
        for (int i = 0; i < BATCH; i++)
            clEnqueueNDRangeKernel(device.queue, kernel, 1, NULL, (size_t[]){1}, NULL, 0, NULL,
                                   by_hand ? &events[i] : NULL);
        clFinish(device.queue);
        if (by_hand)
            read_times(events);
        double ns = (double)(prof_read_clock(CLOCK_MONOTONIC) - start) / BATCH;
        printf("%f %ld\n", ns, resident_kib());
        fflush(stdout);
    }
}

typedef struct {
    GSubprocess *process;
    GDataInputStream *answers;
    uint64_t batches;
    long resident_kib;
    gboolean makes_buffers;
} Worker;

static Worker start_worker(Side side, const char *layer)
{
    g_setenv("OPENCL_LAYERS", side >= SIDE_LAYER ? layer : "", TRUE);
    GSubprocess *process = g_subprocess_new(
        G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, "/proc/self/exe",
        side == SIDE_BY_HAND ? "--time-by-hand" : "--work", NULL);
    return (Worker){.process = process,
                    .answers = g_data_input_stream_new(g_subprocess_get_stdout_pipe(process))};
}

static double run_batch(Worker *worker)
{
    g_output_stream_write(g_subprocess_get_stdin_pipe(worker->process),
                          worker->makes_buffers ? "b" : "x", 1, NULL, NULL);
    g_autofree char *answer = g_data_input_stream_read_line(worker->answers, NULL, NULL, NULL);
    if (!answer)
        g_error("A worker failed");
    char *rest;
    double ns = g_ascii_strtod(answer, &rest);
    worker->resident_kib = strtol(rest, NULL, 10);
    worker->batches++;
    return ns;
}

/* The layer counts only if it has really recorded every launch. */
static void check_count(const Worker *worker)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    char *path = prof_lookup_resolve(g_subprocess_get_identifier(worker->process), NULL);
    if (!path)
        g_error("The layer was not loaded");
    g_ptr_array_add(paths, path);
    g_usleep(100000);
    g_autoptr(ProfSnapshot) snapshot = prof_load_sources(paths, NULL, NULL);
    const ProfNode *variant = prof_tree_find(snapshot->tracks, snapshot->tracks->top->last_child,
                                             PROF_KIND_KERNEL, "empty")
                                  ->first_child;
    if (variant->figures->count != worker->batches * BATCH)
        g_error("The layer missed launches");
}

static void stop_worker(Worker *worker)
{
    g_output_stream_close(g_subprocess_get_stdin_pipe(worker->process), NULL, NULL);
    g_subprocess_wait(worker->process, NULL, NULL);
    g_object_unref(worker->answers);
    g_object_unref(worker->process);
}

static gboolean measure_memory(const char *layer)
{
    long resident[2][3];
    for (int layered = 0; layered < 2; layered++) {
        Worker worker = start_worker(layered ? SIDE_LAYER : SIDE_NONE, layer);
        worker.makes_buffers = TRUE;
        for (uint64_t stage = 0, launches = 100000; stage < 3; stage++) {
            while (worker.batches * BATCH < launches)
                run_batch(&worker);
            resident[layered][stage] = worker.resident_kib;
            launches = (stage + 1) * 1000000;
        }
        if (layered)
            check_count(&worker);
        stop_worker(&worker);
    }
    gboolean met = (double)MAX(resident[1][1], resident[1][2]) <= FLAT * (double)resident[1][0];
    printf("\nResident KiB after 100,000, 1 million and 2 million launches, with half as many "
           "buffers\n");
    for (int layered = 0; layered < 2; layered++)
        printf("%-15s %ld  %ld  %ld\n", layered ? "with the layer" : "without",
               resident[layered][0], resident[layered][1], resident[layered][2]);
    puts(met ? "flat" : "NOT FLAT");
    return met;
}

static Spread compare(double ns[SIDE_COUNT][ROUNDS], Side side, Side yardstick)
{
    double ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        ratios[round] = ns[side][round] / ns[yardstick][round];
    return spread_of(ratios, ROUNDS);
}

static gboolean measure_cost(const char *layer, const char *other)
{
    const int sides = other ? SIDE_COUNT : SIDE_OTHER;
    double ns[SIDE_COUNT][ROUNDS];
    for (int round = 0; round < ROUNDS;) {
        Worker workers[SIDE_COUNT];
        for (int side = 0; side < sides; side++) {
            workers[side] = start_worker(side, side == SIDE_OTHER ? other : layer);
            run_batch(&workers[side]);
        }
        for (int i = 0; i < ROUNDS_PER_START; i++, round++) {
            for (int turn = 0; turn < sides; turn++) {
                Side side = (turn + i) % sides;
                ns[side][round] = run_batch(&workers[side]);
            }
        }
        check_count(&workers[SIDE_LAYER]);
        for (int side = 0; side < sides; side++)
            stop_worker(&workers[side]);
    }
    Spread layered = compare(ns, SIDE_LAYER, SIDE_NONE),
           by_hand = compare(ns, SIDE_BY_HAND, SIDE_NONE);
    Spread beyond = compare(ns, SIDE_LAYER, SIDE_BY_HAND);
    printf("\nAn empty kernel in batches of %d (%.0f ns untimed)\n", BATCH,
           spread_of(ns[SIDE_NONE], ROUNDS).median);
    gboolean ok = report("through the layer, against none", layered, (Goal){1.10, 1.03});
    report("with the program reading its own events, against none", by_hand, NO_GOAL);
    report("through the layer, against that", beyond, NO_GOAL);
    return (!other || report("through the layer, against the other",
                             compare(ns, SIDE_LAYER, SIDE_OTHER), (Goal){1.05, 1})) &&
           ok;
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3)
        g_error("Usage: bench-layer LAYER [OTHER]");
    if (g_str_has_prefix(argv[1], "--")) {
        work(g_str_equal(argv[1], "--time-by-hand"));
        return EXIT_SUCCESS;
    }
    gboolean is_cheap = measure_cost(argv[1], argv[2]);
    return measure_memory(argv[1]) && is_cheap ? EXIT_SUCCESS : EXIT_FAILURE;
}
