/* The layer on a driver that does what no real one does on request. */
#include "segment/ticks.h"
#include "snapshot/read/ring-reader.h"
#include "support/inspect.h"
#include "support/mock.h"
#include "support/program.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <prof.h>

#define MAX_PENDING 262144

typedef MockWord (*Enqueue)(MOCK_PARAMETERS);

static MockWord call(void *function, const MockWord *w)
{
    return ((Enqueue)function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10],
                               w[11], w[12], w[13]);
}

/* Each letter is an argument after the queue: O an object, L a list of two, R a region, P a list
 * of one allocation, 0 to 2 that number, and x a number that no other argument has. */
static const struct {
    const char *name, *arguments;
    ProfKind kind;
    int bytes; /* or -1 */
} calls[] = {
    {"clEnqueueNDRangeKernel", "O2xRR", PROF_KIND_KERNEL, -1},
    {"clEnqueueTask", "O", PROF_KIND_KERNEL, -1},
    {"clEnqueueNativeKernel", "xxxxxx", PROF_KIND_KERNEL, -1},
    {"clEnqueueReadBuffer", "O1xxx", PROF_KIND_TRANSFER, 104},
    {"clEnqueueWriteBuffer", "O1xxx", PROF_KIND_TRANSFER, 104},
    {"clEnqueueCopyBuffer", "Oxxxx", PROF_KIND_TRANSFER, 105},
    {"clEnqueueFillBuffer", "Oxxxx", PROF_KIND_TRANSFER, 105},
    {"clEnqueueReadBufferRect", "O1xxRxxxxx", PROF_KIND_TRANSFER, 30},
    {"clEnqueueWriteBufferRect", "O1xxRxxxxx", PROF_KIND_TRANSFER, 30},
    {"clEnqueueCopyBufferRect", "OxxxRxxxx", PROF_KIND_TRANSFER, 30},
    {"clEnqueueReadImage", "O1xRxxx", PROF_KIND_TRANSFER, 120},
    {"clEnqueueWriteImage", "O1xRxxx", PROF_KIND_TRANSFER, 120},
    {"clEnqueueCopyImage", "OxxxR", PROF_KIND_TRANSFER, 120},
    {"clEnqueueFillImage", "OxxR", PROF_KIND_TRANSFER, 120},
    {"clEnqueueCopyImageToBuffer", "OxxRx", PROF_KIND_TRANSFER, 120},
    {"clEnqueueCopyBufferToImage", "xOxxR", PROF_KIND_TRANSFER, 120},
    {"clEnqueueMapImage", "O1xxRxx", PROF_KIND_TRANSFER, 120},
    {"clEnqueueMapBuffer", "O1xxx", PROF_KIND_TRANSFER, 105},
    {"clEnqueueUnmapMemObject", "xO", PROF_KIND_TRANSFER, 105},
    {"clEnqueueMigrateMemObjects", "2Lx", PROF_KIND_TRANSFER, 2 * MOCK_OBJECT_BYTES},
    {"clEnqueueSVMMemcpy", "1xxx", PROF_KIND_TRANSFER, 104},
    {"clEnqueueSVMMemFill", "xxxx", PROF_KIND_TRANSFER, 104},
    {"clEnqueueSVMMap", "1xOx", PROF_KIND_TRANSFER, 104},
    {"clEnqueueSVMUnmap", "O", PROF_KIND_TRANSFER, 104},
    {"clEnqueueSVMMigrateMem", "1P0x", PROF_KIND_TRANSFER, 777},
    {"clEnqueueSVMFree", "xxxx", PROF_KIND_COMMAND, -1},
    {"clEnqueueMarkerWithWaitList", "", PROF_KIND_COMMAND, -1},
    {"clEnqueueBarrierWithWaitList", "", PROF_KIND_COMMAND, -1},
    {"clEnqueueAcquireGLObjects", "2L", PROF_KIND_COMMAND, -1},
    {"clEnqueueReleaseGLObjects", "2L", PROF_KIND_COMMAND, -1},
    {"clEnqueueAcquireEGLObjectsKHR", "2L", PROF_KIND_COMMAND, -1},
    {"clEnqueueReleaseEGLObjectsKHR", "2L", PROF_KIND_COMMAND, -1},
};

/* Checks that the driver gets the very same arguments. */
static void call_with(const Mock *mock, void *function, const char *letters, cl_event *event)
{
    static const size_t region[] = {2, 3, 5};
    void *objects[] = {mock->context, mock->context};
    void *allocation = clSVMAlloc(mock->context, 0, 777, 0);
    MockWord words[MOCK_MAX_WORDS] = {(MockWord)mock->queue};
    g_autofree char *with_waits = g_strconcat(letters, "xx", NULL);
    size_t count = 1;
    for (const char *letter = with_waits; *letter; letter++, count++)
        words[count] = *letter == 'O'   ? (MockWord)mock->context
                       : *letter == 'L' ? (MockWord)objects
                       : *letter == 'R' ? (MockWord)region
                       : *letter == 'P' ? (MockWord)&allocation
                       : *letter == 'x' ? 100 + count
                                        : (MockWord)(*letter - '0');
    words[count] = (MockWord)event;
    call(function, words);
    /* The upper half of a word is undefined where the argument has 32 bits. */
    for (size_t i = 0; i < count; i++)
        g_assert_cmpuint((uint32_t)mock->control->arguments[i], ==, (uint32_t)words[i]);
}

SCENARIO(every_call)
{
    Mock mock = mock_open();
    mock.control->wait_ns = 300;
    cl_event event;
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        void *function = dlsym(RTLD_DEFAULT, calls[i].name);
        call_with(&mock, function, calls[i].arguments, NULL);
        call_with(&mock, function, calls[i].arguments, &event);
        clReleaseEvent(event);
    }
    g_assert_cmpint(clEnqueueMarker(mock.queue, NULL), ==, CL_INVALID_VALUE);
    g_assert_cmpint(clEnqueueMarker(mock.queue, &event), ==, CL_SUCCESS);
    clReleaseEvent(event);
    clFinish(mock.queue);
    WAIT_UNTIL(g_atomic_int_get(&mock.control->live_events) == 0);
}

static void test_every_call_is_passed_on_and_timed(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("every_call", NULL);
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    assert_losses(snapshot, "");
    g_assert_cmpuint(node_at(tree, "mock/step")->figures->count, ==, 4);
    g_assert_cmpuint(node_at(tree, "mock/clEnqueueMarker")->figures->count, ==, 1);
    for (size_t i = 2; i < G_N_ELEMENTS(calls); i++) {
        g_test_message("%s", calls[i].name);
        const ProfNode *node =
            prof_tree_find(tree, node_at(tree, "mock"), calls[i].kind, calls[i].name);
        g_assert_true(node && node->figures->count == 2 && node->figures->total == 2000);
        g_assert_cmpfloat(prof_statistic(node, PROF_STAT_WAIT), ==, 300);
        const ProfFigures *bytes = prof_node_metric(node, "bytes");
        g_assert_cmpint(bytes ? (int)bytes->total : -2, ==, 2 * calls[i].bytes);

        gboolean blocks = strchr(calls[i].arguments, '1') && !strstr(calls[i].name, "Migrate");
        const ProfNode *zone =
            prof_tree_find(tree, node_at(tree, "main"), PROF_KIND_ZONE, calls[i].name);
        g_assert_cmpuint(zone ? zone->figures->count : 0, ==, blocks ? 2 : 0);
    }
}

SCENARIO(bad_commands)
{
    Mock mock = mock_open();
    for (MockFate fate = MOCK_SUCCEEDS; fate < MOCK_NEVER_ENDS; fate++) {
        mock.control->fate = fate;
        g_assert_cmpint(mock_launch(&mock, 1, NULL), ==,
                        fate == MOCK_IS_REFUSED ? CL_INVALID_VALUE : CL_SUCCESS);
        clFinish(mock.queue);
    }
    cl_event untouched = (cl_event)&mock, event = untouched;
    mock.control->fate = MOCK_IS_REFUSED;
    mock_launch(&mock, 1, &event);
    g_assert_true(event == untouched);
    WAIT_UNTIL(g_atomic_int_get(&mock.control->live_events) == 0);

    mock.control->fate = MOCK_NEVER_ENDS;
    mock_launch(&mock, 1, NULL);
    mock_launch(&mock, 1, NULL);
}

static void test_bad_commands_are_losses_and_in_no_figure(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("bad_commands", "PROF_CSV=out.csv");
    assert_losses(snapshot, "4 bad device timestamps: step; 1 bad queue timestamp: step; "
                            "1 command failed: step; "
                            "1 event without a command: clEnqueueNDRangeKernel; "
                            "2 command pending at exit: step");
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    assert_cells(rows, "step", "metric=time count=2 total=2000 min=1000 max=1000");
    g_assert_cmpuint(csv_sum_of_counts(rows, "loss"), ==, 9);
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    g_assert_cmpuint(prof_node_metric(node_at(tree, "mock/step"), "queue_wait")->count, ==, 1);
}

SCENARIO(floods)
{
    Mock mock = mock_open();
    mock.control->fate = MOCK_NEVER_ENDS;
    for (int i = 0; i < MAX_PENDING + 10; i++)
        mock_launch(&mock, 1, NULL);
    g_assert_cmpint(mock.control->live_events, ==, MAX_PENDING);
    clFinish(mock.queue);
    WAIT_UNTIL(g_atomic_int_get(&mock.control->live_events) == 0);
    mock_launch(&mock, 1, NULL);
    clFinish(mock.queue);
}

static void test_held_events_are_bounded(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("floods", NULL);
    assert_losses(snapshot, "10 too many pending commands: step");
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    g_assert_cmpuint(count_calls(tree, "step"), ==, MAX_PENDING + 1);
}

SCENARIO(waits_behind_a_backlog)
{
    Mock mock = mock_open();
    mock.queue = clCreateCommandQueue(mock.context, mock.devices[0],
                                      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    mock.control->duration_ns = 0;
    for (int i = 0; i < 1100; i++) {
        mock.control->fate = i < 1000 ? MOCK_NEVER_ENDS : MOCK_SUCCEEDS;
        clEnqueueSVMMemcpy(mock.queue, i >= 1000, NULL, NULL, 1, 0, NULL, NULL);
    }
    _exit(EXIT_SUCCESS);
}

static void test_a_wait_is_recorded_behind_an_unordered_backlog(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("waits_behind_a_backlog", NULL);
    assert_merged_outline(snapshot, "main(clEnqueueSVMMemcpy:100) device(clEnqueueSVMMemcpy:100)");
    assert_losses(snapshot, "1000 command pending at exit");
}

SCENARIO(maps_one_address_twice)
{
    Mock mock = mock_open();
    clEnqueueSVMMap(mock.queue, CL_FALSE, CL_MAP_READ, &mock, 1000, 0, NULL, NULL);
    clEnqueueSVMMap(mock.queue, CL_FALSE, CL_MAP_READ, &mock, 16, 0, NULL, NULL);
    for (int i = 0; i < 3; i++)
        clEnqueueSVMUnmap(mock.queue, &mock, 0, NULL, NULL);
    clFinish(mock.queue);
}

static void test_each_unmap_has_the_bytes_of_one_mapping(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("maps_one_address_twice", NULL);
    const ProfFigures *bytes =
        prof_node_metric(node_at(snapshot->tracks, "mock/clEnqueueSVMUnmap"), "bytes");
    g_assert_true(bytes->count == 2 && bytes->total == 1016);
}

SCENARIO(extensions)
{
    Mock mock = mock_open();
    void *function =
        clGetExtensionFunctionAddressForPlatform(mock.platform, "clEnqueueSomethingMOCK");
    g_assert_null(clGetExtensionFunctionAddressForPlatform(mock.platform, "clEnqueueNothingMOCK"));
    for (int i = 0; i < 3; i++)
        call_with(&mock, function, "xxxxxxxxx", NULL);
    prof_pause();
    call_with(&mock, function, "xxxxxxxxx", NULL);
    prof_resume();
    mock.control->fate = MOCK_IS_REFUSED;
    g_assert_cmpint((cl_int)call(function, (MockWord[MOCK_MAX_WORDS]){0}), ==, CL_INVALID_VALUE);

    mock.control->fate = MOCK_SUCCEEDS;
    clCreateCommandQueueWithPropertiesKHR_fn create = clGetExtensionFunctionAddressForPlatform(
        mock.platform, "clCreateCommandQueueWithPropertiesKHR");
    mock.queue = create(mock.context, mock.devices[1], NULL, NULL);
    mock_launch(&mock, 1, NULL);
    clFinish(mock.queue);
}

static void test_extension_commands_are_counted_as_unseen(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("extensions", NULL);
    assert_losses(snapshot, "3 extension command not timed: clEnqueueSomethingMOCK");
    g_assert_cmpuint(node_at(snapshot->tracks, "mock #2/step")->first_child->figures->count, ==, 1);
}

SCENARIO(profiling_is_switched_and_refused)
{
    Mock mock = mock_open();
    cl_command_queue_properties old;
    for (cl_bool enable = CL_TRUE, round = 0; round < 3; round++, enable = !enable) {
        clSetCommandQueueProperty(mock.queue, CL_QUEUE_PROFILING_ENABLE, enable, &old);
        g_assert_cmpuint(old, ==, enable ? 0 : CL_QUEUE_PROFILING_ENABLE);
        mock_launch(&mock, 1, NULL);
        clFinish(mock.queue);
    }

    mock.control->refuses_profiling = CL_TRUE;
    cl_int error;
    mock.queue = clCreateCommandQueue(mock.context, mock.devices[0], 0, &error);
    g_assert_cmpint(error, ==, CL_SUCCESS);
    g_assert_cmpint(mock_launch(&mock, 1, NULL), ==, CL_SUCCESS);
    WAIT_UNTIL(g_atomic_int_get(&mock.control->live_events) == 0);
}

static void test_profiling_stays_on_unless_the_driver_refuses(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("profiling_is_switched_and_refused", NULL);
    assert_merged_outline(snapshot, "main(clFinish:3) device(step:3)");
    assert_losses(snapshot, "1 queue without profiling: clEnqueueNDRangeKernel");
}

#define DRIFT_COMMANDS 1500

typedef struct {
    uint64_t before_call, true_start;
} Truth;

/* The last command waits a second, in which the clocks part by 100 µs. */
SCENARIO(drifts)
{
    Mock mock = mock_open();
    static Truth truths[DRIFT_COMMANDS];
    for (int i = 0; i < DRIFT_COMMANDS; i++) {
        mock.control->wait_ns = i + 1 == DRIFT_COMMANDS ? PROF_NS_PER_SECOND : 0;
        truths[i].before_call = prof_read_clock(CLOCK_MONOTONIC);
        mock_launch(&mock, 1, NULL);
        truths[i].true_start = mock.control->true_start;
        if (i % 10 == 0)
            g_usleep(10000);
    }
    clFinish(mock.queue);
    g_assert_true(g_file_set_contents("truths", (char *)truths, sizeof truths, NULL));
}

static void test_device_time_follows_a_drifting_clock(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("drifts", "PROF_CLOCK=monotonic");
    assert_losses(snapshot, "");
    g_autofree Truth *truths = NULL;
    g_assert_true(g_file_get_contents("truths", (char **)&truths, NULL, NULL));
    g_autoptr(GPtrArray) paths = prof_programs_list_segments("segments");
    g_auto(ProfSegmentView) view;
    g_assert_true(prof_segment_open(&view, paths->pdata[0], NULL));
    const ProfSegTrack *thread = prof_segment_view_next_track(&view, NULL, NULL);
    const ProfSegTrack *device = prof_segment_view_next_track(&view, thread, NULL);

    g_autofree ProfEvent *events = g_new(ProfEvent, DRIFT_COMMANDS + 256);
    ProfRingReader reader = {0};
    while (!reader.caught_up) {
        ProfRingCopy copy;
        ProfEvent *next = events + reader.delivered;
        prof_ring_read(&reader, &view, device, &copy);
        while (prof_ring_next_event(&copy, next))
            next++;
    }
    g_assert_cmpuint(reader.delivered, ==, DRIFT_COMMANDS);
    for (int i = 0; i < DRIFT_COMMANDS; i++) {
        g_assert_cmpuint(events[i].begin_ticks, >=, truths[i].before_call);
        if (i % 10 == 9)
            g_assert_cmpint(llabs((int64_t)(events[i].begin_ticks - truths[i].true_start)), <,
                            30000);
    }
}

/* As the Khronos loader does from its 2026 release, with a longer table than ours. */
SCENARIO(is_the_newer_loader)
{
    Mock mock = mock_open();
    struct {
        cl_icd_dispatch known;
        void *newer[4];
    } target = {**(cl_icd_dispatch **)mock.platform, {0}};
    void *layer = dlopen(g_getenv("TEST_LAYER"), RTLD_NOW);
    cl_int (*init)(cl_uint, void *, cl_uint *, const cl_icd_dispatch **, void *) =
        dlsym(layer, "clInitLayerWithProperties");
    cl_int (*deinit)(void) = dlsym(layer, "clDeinitLayer");
    const cl_icd_dispatch *table;
    cl_uint slots;
    for (int i = 0; i < 2; i++)
        g_assert_cmpint(init(sizeof target / sizeof(void *), &target, &slots, &table, NULL), ==, 0);
    g_assert_cmpuint(slots, ==, sizeof *table / sizeof(void *));
    g_assert_null(table->clLinkProgram);

    mock.control->duration_ns = 0;
    table->clEnqueueMarkerWithWaitList(
        table->clCreateCommandQueue(mock.context, mock.devices[0], 0, NULL), 0, NULL, NULL);
    g_assert_cmpint(deinit(), ==, CL_SUCCESS);
    dlclose(layer);
    _exit(mock.control->live_events);
}

static void test_the_newer_layer_interface_works(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("is_the_newer_loader", NULL);
    assert_merged_outline(snapshot, "device(clEnqueueMarkerWithWaitList:1)");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/mock/every-call-is-passed-on-and-timed", test_every_call_is_passed_on_and_timed);
    test_add("/mock/bad-commands-are-losses-and-in-no-figure",
             test_bad_commands_are_losses_and_in_no_figure);
    test_add("/mock/held-events-are-bounded", test_held_events_are_bounded);
    test_add("/mock/a-wait-is-recorded-behind-an-unordered-backlog",
             test_a_wait_is_recorded_behind_an_unordered_backlog);
    test_add("/mock/each-unmap-has-the-bytes-of-one-mapping",
             test_each_unmap_has_the_bytes_of_one_mapping);
    test_add("/mock/extension-commands-are-counted-as-unseen",
             test_extension_commands_are_counted_as_unseen);
    test_add("/mock/profiling-stays-on-unless-the-driver-refuses",
             test_profiling_stays_on_unless_the_driver_refuses);
    test_add("/mock/device-time-follows-a-drifting-clock",
             test_device_time_follows_a_drifting_clock);
    test_add("/mock/the-newer-layer-interface-works", test_the_newer_layer_interface_works);
    return g_test_run();
}
