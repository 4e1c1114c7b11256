/* Devices' busy time and idle gaps, and the host's calls, on real runtimes. */
#include "core/formats/export.h"
#include "core/view/device-facts.h"
#include "snapshot/analysis/tally-sums.h"
#include "snapshot/report/report.h"
#include "support/cli.h"
#include "support/device.h"
#include "support/inspect.h"

#include <inttypes.h>
#include <prof.h>
#include <pthread.h>

#define OCLGRIND "OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so"
#define ROUNDS 400
#define BYTES (1 << 20)

typedef struct {
    cl_ulong at;
    int change;
    bool is_kernel;
} Edge;

static int compare_edges(const void *a, const void *b)
{
    cl_ulong first = ((const Edge *)a)->at, second = ((const Edge *)b)->at;
    return (first > second) - (first < second);
}

/* The first half of `events` are kernels, and the rest transfers. */
static void check_union(const cl_event events[2 * ROUNDS])
{
    static Edge edges[4 * ROUNDS];
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++) {
        edges[i] = (Edge){.change = i % 2 ? -1 : 1, .is_kernel = i / 2 < ROUNDS};
        clGetEventProfilingInfo(events[i / 2],
                                i % 2 ? CL_PROFILING_COMMAND_END : CL_PROFILING_COMMAND_START,
                                sizeof(cl_ulong), &edges[i].at, NULL);
    }
    qsort(edges, G_N_ELEMENTS(edges), sizeof *edges, compare_edges);
    uint64_t expected[PROF_USAGE_MEMORY] = {0};
    int running[2] = {0};
    for (size_t i = 0; i + 1 < G_N_ELEMENTS(edges); i++) {
        running[edges[i].is_kernel] += edges[i].change;
        uint64_t ns = edges[i + 1].at - edges[i].at;
        expected[PROF_USAGE_BUSY] += running[0] > 0 || running[1] > 0 ? ns : 0;
        expected[PROF_USAGE_KERNELS] += running[1] > 0 ? ns : 0;
        expected[PROF_USAGE_TRANSFERS] += running[0] > 0 ? ns : 0;
        expected[PROF_USAGE_OVERLAP] += running[0] > 0 && running[1] > 0 ? ns : 0;
        expected[PROF_USAGE_SPAN] += ns;
    }

    g_assert_cmpint(prof_save_csv("out.csv"), ==, 0);
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    const char *device = csv_cell(rows, "bump", "track");
    for (ProfUsage usage = 0; usage < PROF_USAGE_MEMORY; usage++) {
        g_autofree char *cells = g_strdup_printf("unit=ns count=%d exact=1 path= total=%" PRIu64,
                                                 2 * ROUNDS, expected[usage]);
        assert_series(rows, "device", device, prof_usage_name(usage), cells);
    }
    uint64_t idle = 0;
    for (guint i = 0; i < rows->len; i++) {
        if (!g_str_equal(g_hash_table_lookup(rows->pdata[i], "kind"), "idle"))
            continue;
        idle += g_ascii_strtoull(g_hash_table_lookup(rows->pdata[i], "total"), NULL, 10);
        g_assert_cmpstr(g_hash_table_lookup(rows->pdata[i], "exact"), ==, "1");
    }
    g_assert_cmpuint(idle, ==, expected[PROF_USAGE_SPAN] - expected[PROF_USAGE_BUSY]);
}

typedef struct {
    cl_command_queue queue;
    cl_mem buffer;
    cl_event *events;
} Writer;

static Writer open_writer(const Device *device, cl_event *events)
{
    return (Writer){
        clCreateCommandQueue(device->context, device->id, CL_QUEUE_PROFILING_ENABLE, NULL),
        clCreateBuffer(device->context, 0, BYTES, NULL, NULL), events};
}

static void write_once(const Writer *writer, int round, cl_bool is_blocking)
{
    static const char data[BYTES];
    g_assert_cmpint(clEnqueueWriteBuffer(writer->queue, writer->buffer, is_blocking, 0, BYTES, data,
                                         0, NULL, &writer->events[round]),
                    ==, CL_SUCCESS);
}

SCENARIO(two_queues)
{
    static cl_event events[2 * ROUNDS];
    Device device = device_open(0, CL_QUEUE_PROFILING_ENABLE);
    Writer writer = open_writer(&device, events + ROUNDS);
    for (int i = 0; i < ROUNDS; i++) {
        write_once(&writer, i, CL_FALSE);
        events[i] = device_launch(&device, NULL);
        if (i % 50 == 49) {
            clFinish(device.queue);
            clFinish(writer.queue);
        }
    }
    check_union(events);
}

static void *write_and_block(void *writer)
{
    for (int i = 0; i < ROUNDS; i++)
        write_once(writer, i, CL_TRUE);
    return NULL;
}

/* A blocking command is not known until it is over, by when later ones have been collected. */
SCENARIO(two_threads)
{
    static cl_event events[2 * ROUNDS];
    Device device = device_open(0, CL_QUEUE_PROFILING_ENABLE);
    Writer writer = open_writer(&device, events + ROUNDS);
    clWaitForEvents(1, &(cl_event){device_launch(&device, NULL)});
    prof_reset();
    pthread_t thread;
    g_assert_cmpint(pthread_create(&thread, NULL, write_and_block, &writer), ==, 0);
    for (int i = 0; i < ROUNDS; i++) {
        events[i] = device_launch(&device, NULL);
        clFinish(device.queue);
    }
    pthread_join(thread, NULL);
    check_union(events);
}

static void test_busy_time_is_the_union_of_the_events(void)
{
    prof_snapshot_free(record_with_layer("two_queues", NULL));
    prof_snapshot_free(record_with_layer("two_threads", NULL));
}

static void run_once(const Device *device)
{
    clReleaseEvent(device_launch(device, NULL));
    clFinish(device->queue);
}

#define GAP_US 40000

SCENARIO(starves)
{
    Device device = device_open(0, 0);
    run_once(&device);
    for (int i = 0; i < 3; i++) {
        PROF_SCOPE("frame");
        {
            PROF_SCOPE("physics");
            PROF_SCOPE("collide");
            g_usleep(GAP_US);
        }
        PROF_SCOPE("submit");
        run_once(&device);
    }
    {
        PROF_SCOPE("load");
        g_usleep(GAP_US);
        PROF_SCOPE("submit");
        run_once(&device);
    }
    cl_int word;
    clEnqueueReadBuffer(device.queue, device.buffer, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL);
    g_usleep(GAP_US);
    run_once(&device);

    cl_event go = clCreateUserEvent(device.context, NULL);
    clEnqueueFillBuffer(device.queue, device.buffer, &word, sizeof word, 0, sizeof word, 1, &go,
                        NULL);
    g_usleep(5 * (gulong)GAP_US);
    clSetUserEventStatus(go, CL_COMPLETE);
    clFinish(device.queue);

    prof_pause();
    run_once(&device);
    g_usleep(GAP_US);
    prof_resume();
    run_once(&device);
}

static void assert_gaps(const ProfNode *device, const char *path, uint64_t count)
{
    g_autofree char *whole = g_strconcat(device->name, "/", path, NULL);
    const ProfFigures *gaps = node_at(prof_node_tree(device), whole)->figures;
    g_assert_cmpuint(gaps->count, ==, count);
    g_assert_cmpuint(gaps->min, >=, GAP_US * UINT64_C(1000));
}

static void test_a_gap_names_what_the_host_did(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("starves", NULL);
    g_autoptr(ProfTree) tallies = prof_merge_tallies(snapshot);
    const ProfNode *device = tallies->top->last_child;
    assert_gaps(device, "bump/collide", 3);
    assert_gaps(device, "bump/load", 1);
    assert_gaps(device, "clEnqueueReadBuffer/(outside zones)", 1);
    assert_gaps(device, "clEnqueueFillBuffer/(queued)", 1);
    /* Nine commands, and no gap across the pause. On a loaded machine some are split. */
    ProfRanked gaps;
    prof_rank_tallies(&gaps, device, PROF_KIND_IDLE);
    g_assert_cmpfloat(gaps.calls, >=, 7);
    g_assert_cmpfloat(gaps.total, ==, prof_device_usage(device).idle);

    g_autofree char *report = dup_as("tree", snapshot);
    assert_matches(report,
                   "^ +busy +share +idle +device.*\n.*\n +Busy with kernels .*\n +Idle for ");
    assert_matches(report, "^ +3 .* collide, after bump$");
    assert_matches(report, "^ +1 .* clEnqueueFillBuffer not yet started$");
}

#define PART_US 300000

SCENARIO(starves_for_several_reasons)
{
    Device device = device_open(0, 0);
    run_once(&device);
    const char *steps[] = {"compile", "save the result for the next run"};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        prof_begin(steps[i]);
        g_usleep(PART_US);
        prof_end(steps[i]);
    }
    g_usleep(PART_US);
    cl_event go = clCreateUserEvent(device.context, NULL);
    clReleaseEvent(device_launch(&device, go));
    g_usleep(PART_US);
    clSetUserEventStatus(go, CL_COMPLETE);
    clFinish(device.queue);
}

static void test_a_long_gap_is_split_among_its_causes(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("starves_for_several_reasons", NULL);
    g_autoptr(ProfTree) tallies = prof_merge_tallies(snapshot);
    ProfRanked gaps;
    prof_rank_tallies(&gaps, tallies->top->last_child, PROF_KIND_IDLE);
    g_assert_cmpfloat(gaps.total, ==, prof_device_usage(tallies->top->last_child).idle);
    g_assert_cmpuint(gaps.count, ==, 4);
    for (size_t i = 0; i < gaps.count; i++)
        g_assert_cmpuint(gaps.top[i].figures->total, >, PART_US * UINT64_C(990));

    g_autofree char *report = NULL;
    size_t length;
    FILE *out = open_memstream(&report, &length);
    g_assert_cmpint(prof_report_write(out, snapshot, &(ProfReportOptions){.width = 80}), ==, 0);
    fclose(out);
    assert_matches(report, "^ +1 .* compile, after bump$");
    assert_matches(report, "^ +1 .* save the result for the next run,\n {43}after bump$");
}

SCENARIO(pauses_two_devices)
{
    g_setenv("POCL_DEVICES", "pthread pthread", TRUE);
    Device devices[] = {device_open(0, 0), device_open(1, 0)};
    for (int round = 0; round < 3; round++) {
        run_once(&devices[0]);
        run_once(&devices[1]);
        prof_pause();
        if (round == 0)
            run_once(&devices[0]);
        prof_resume();
    }
}

static void test_no_device_is_idle_during_a_pause(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("pauses_two_devices", NULL);
    g_autoptr(ProfTree) tallies = prof_merge_tallies(snapshot);
    guint devices = 0;
    PROF_FOR_EACH_CHILD (device, tallies->top) {
        ProfRanked gaps;
        prof_rank_tallies(&gaps, device, PROF_KIND_IDLE);
        g_assert_cmpuint(gaps.count, ==, 0);
        g_assert_cmpfloat(prof_device_usage(device).idle, ==, 0);
        devices += prof_device_usage(device).busy > 0;
    }
    g_assert_cmpuint(devices, ==, 2);
}

SCENARIO(makes_calls)
{
    Device device = device_open(0, 0);
    cl_int word = 0;
    cl_program program;
    size_t size;
    PROF_SCOPE("work");
    clEnqueueWriteBuffer(device.queue, device.buffer, CL_FALSE, 0, sizeof word, &word, 0, NULL,
                         NULL);
    clEnqueueWriteBuffer(device.queue, device.buffer, CL_TRUE, 0, sizeof word, &word, 0, NULL,
                         NULL);
    clSetKernelArg(device.kernel, 0, sizeof(cl_mem), &device.buffer);
    clGetKernelInfo(device.kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof size, &size, NULL);
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    clFlush(device.queue);
    clReleaseMemObject(device.buffer);
}

static void test_calls_that_take_time_are_zones(void)
{
    const char *runtimes[] = {NULL, OCLGRIND};
    for (size_t i = 0; i < G_N_ELEMENTS(runtimes); i++) {
        g_autoptr(ProfSnapshot) snapshot = record_with_layer("makes_calls", runtimes[i]);
        g_autoptr(GString) calls = g_string_new(NULL);
        PROF_FOR_EACH_CHILD (zone, node_at(snapshot->tracks, "main/work"))
            g_string_append_printf(calls, "%s:%d ", zone->name, (int)zone->figures->count);
        g_assert_cmpstr(calls->str, ==,
                        "clEnqueueWriteBuffer (enqueue):1 clEnqueueWriteBuffer:1 "
                        "clGetProgramInfo:1 clFlush:1 clReleaseMemObject:1 ");
        g_assert_cmpuint(count_calls(snapshot->tracks, "clCreateContext"), ==, 1);
        g_assert_cmpuint(count_calls(snapshot->tracks, "clCreateKernel"), ==, 1);
    }
}

SCENARIO(is_refused)
{
    Device device = device_open(0, 0);
    for (int i = 0; i < 50; i++)
        g_assert_cmpint(clEnqueueNDRangeKernel(device.queue, device.kernel, 1, NULL, (size_t[]){64},
                                               (size_t[]){7}, 0, NULL, NULL),
                        ==, CL_INVALID_WORK_GROUP_SIZE);
    cl_int error = 0;
    g_assert_null(clCreateBuffer(device.context, 0, 0, NULL, NULL));
    g_assert_null(clCreateBuffer(device.context, 0, 0, NULL, &error));
    g_assert_cmpint(error, ==, CL_INVALID_BUFFER_SIZE);
    clSetKernelArg(device.kernel, 9, sizeof error, &error);
    for (int i = 0; i < 99; i++)
        clGetDeviceInfo(device.id, 1, 0, NULL, &(size_t){0});
}

static void test_failures_are_counted_by_function_and_error(void)
{
    g_auto(Result) run = cli("run -o out.csv -o out.json -- \"$0\" --scenario is_refused");
    assert_contains(run.errors, "clEnqueueNDRangeKernel returned CL_INVALID_WORK_GROUP_SIZE");
    g_assert_null(strstr(run.errors, "enqueued no commands"));
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    assert_series(rows, "error", "clEnqueueNDRangeKernel", "failures",
                  "count=50 description=CL_INVALID_WORK_GROUP_SIZE");
    assert_series(rows, "error", "clCreateBuffer", "failures",
                  "count=2 description=CL_INVALID_BUFFER_SIZE");
    assert_series(rows, "error", "clSetKernelArg", "failures",
                  "count=1 path=CL_INVALID_ARG_INDEX/bump/clSetKernelArg");
    g_assert_cmpuint(csv_sum_of_counts(rows, "loss"), ==, 0);
    g_autofree char *trace = NULL;
    g_assert_true(g_file_get_contents("out.json", &trace, NULL, NULL));
    assert_contains(trace,
                    "{\"metric\":\"failures\",\"path\":\"CL_INVALID_BUFFER_SIZE/clCreateBuffer\","
                    "\"count\":2,");
    g_auto(Result) report = cli("report out.csv");
    assert_matches(
        report.out,
        "^Failed: 50 × clEnqueueNDRangeKernel of bump: CL_INVALID_WORK_GROUP_SIZE; and 102 more$");
}

static void test_tallies_survive_every_format(void)
{
    g_auto(Result) run = cli("run -o a.csv -o a.prof -- \"$0\" --scenario starves");
    g_assert_cmpint(run.status, ==, 0);
    g_autofree char *saved = NULL;
    g_assert_true(g_file_get_contents("a.csv", &saved, NULL, NULL));
    assert_contains(saved, ",device,busy_time,");
    assert_contains(saved, ",unreleased,unreleased,B,1,16384,");
    g_auto(Result) from_csv = cli("report a.csv -f csv"), from_prof = cli("report a.prof -f csv");
    g_assert_cmpstr(from_csv.out, ==, saved);
    g_assert_cmpstr(from_prof.out, ==, saved);
    g_auto(Result) diff = cli("diff a.csv a.prof --metric busy_time --stat total -f json");
    assert_contains(diff.out, "\"busy_time\"");
    g_assert_cmpint(diff.status, ==, 0);
}

static char *dup_facts(const char *scenario)
{
    g_autoptr(ProfTimedSnapshot) whole =
        prof_timed_snapshot_new_whole(record_with_layer(scenario, NULL), TRUE, NULL);
    g_autoptr(ProfViewModel) model =
        prof_view_model_new(whole, whole, &(ProfViewOptions){0}, NULL, &(ProfViewPaths){0});
    g_autoptr(GPtrArray) lists = prof_device_facts_list(model);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < lists->len; i++) {
        const ProfFactList *list = lists->pdata[i];
        g_string_append_printf(text, "%s%s\n", list->title, list->is_warning ? "!" : "");
        for (guint j = 0; j < list->count; j++)
            g_string_append_printf(text, "%s: %s\n", list->facts[j].figure, list->facts[j].text);
    }
    return g_string_free(text, FALSE);
}

static void test_the_window_lists_them(void)
{
    g_autofree char *starved = dup_facts("starves"), *refused = dup_facts("is_refused");
    assert_matches(starved,
                   "^Busy for .*% of .*\n.*: Kernels\n.*: Transfers\n.*: Idle\nIdle Gaps$");
    assert_contains(starved, ": Host in collide, after bump\n");
    assert_contains(starved,
                    "Memory\n16.4 kB: Peak\n16.4 kB: Never released, from clCreateBuffer\n");
    assert_contains(refused, "Failed Calls!\n50: CL_INVALID_WORK_GROUP_SIZE · bump\n");
    assert_contains(refused, "\n99: CL_INVALID_VALUE · clGetDeviceInfo\nMemory\n");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/busy/busy-time-is-the-union-of-the-events",
             test_busy_time_is_the_union_of_the_events);
    test_add("/busy/a-gap-names-what-the-host-did", test_a_gap_names_what_the_host_did);
    test_add("/busy/a-long-gap-is-split-among-its-causes",
             test_a_long_gap_is_split_among_its_causes);
    test_add("/busy/no-device-is-idle-during-a-pause", test_no_device_is_idle_during_a_pause);
    test_add("/busy/calls-that-take-time-are-zones", test_calls_that_take_time_are_zones);
    test_add("/busy/failures-are-counted-by-function-and-error",
             test_failures_are_counted_by_function_and_error);
    test_add("/busy/tallies-survive-every-format", test_tallies_survive_every_format);
    test_add("/busy/the-window-lists-them", test_the_window_lists_them);
    return g_test_run();
}
