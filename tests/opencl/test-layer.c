/* The layer on real runtimes. */
#include "support/device.h"
#include "support/inspect.h"
#include "support/program.h"

#include <inttypes.h>
#include <prof.h>
#include <stdio.h>

#define OCLGRIND "OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so"

static void say_about_queue(GString *seen, const Device *device, cl_command_queue queue)
{
    cl_command_queue_properties flags = 99;
    cl_queue_properties list[8] = {0};
    size_t size = 99;
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL);
    cl_int error =
        clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &size);
    g_string_append_printf(seen, "flags %d, list %d %zu %d %d", (int)flags, error, size,
                           (int)list[0], (int)list[1]);

    Device on_queue = *device;
    on_queue.queue = queue;
    cl_event event = device_launch(&on_queue, NULL);
    clWaitForEvents(1, &event);
    clReleaseCommandQueue(queue);
    cl_ulong start;
    g_string_append_printf(
        seen, ", times %d\n",
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    clReleaseEvent(event);
}

SCENARIO(looks_at_its_queues)
{
    Device device = device_open(0, 0);
    g_autoptr(GString) seen = g_string_new(NULL);
    const cl_queue_properties *lists[] = {
        NULL, (cl_queue_properties[]){0},
        (cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0},
        (cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        say_about_queue(
            seen, &device,
            clCreateCommandQueueWithProperties(device.context, device.id, lists[i], NULL));
    for (cl_command_queue_properties flags = 0; flags < 4; flags++)
        say_about_queue(seen, &device,
                        clCreateCommandQueue(device.context, device.id, flags, NULL));
    cl_int error;
    g_assert_null(clCreateCommandQueue(device.context, device.id, 1 << 20, &error));
    fprintf(stderr, "%sbad flags %d\n", seen->str, error);
}

static void test_the_program_cannot_tell(void)
{
    g_autofree char *settings = with_layer("PROF_KEEP=1");
    g_autoptr(Program) bare = program_start("looks_at_its_queues", NULL);
    g_autofree char *expected = program_finish(bare);
    g_autoptr(Program) layered = program_start("looks_at_its_queues", settings);
    g_autofree char *seen = program_finish(layered);
    assert_contains(expected, "times -7\n");
    g_assert_cmpstr(seen, ==, expected);
    g_autoptr(ProfSnapshot) snapshot = program_read(layered);
    assert_merged_outline(snapshot, "main(clBuildProgram:1 clWaitForEvents:8) device(bump:8)");
}

static cl_ulong stamp(cl_event event, cl_profiling_info which)
{
    cl_ulong ns = 0;
    clGetEventProfilingInfo(event, which, sizeof ns, &ns, NULL);
    return ns;
}

/* The scenario checks itself, since only it has the events. */
SCENARIO(measures_itself)
{
    Device device = device_open(0, CL_QUEUE_PROFILING_ENABLE);
    static cl_int words[DEVICE_ITEMS];
    cl_ulong total = 0, waited = 0;
    PROF_BEGIN("frame");
    for (int i = 0; i < 20; i++) {
        cl_event event;
        clEnqueueWriteBuffer(device.queue, device.buffer, CL_FALSE, 0, sizeof words, words, 0, NULL,
                             NULL);
        clEnqueueTask(device.queue, device.kernel, 0, NULL, NULL);
        clEnqueueReadBuffer(device.queue, device.buffer, CL_TRUE, 0, 8, words, 0, NULL, &event);
        cl_ulong start = stamp(event, CL_PROFILING_COMMAND_START);
        total += stamp(event, CL_PROFILING_COMMAND_END) - start;
        waited += start - stamp(event, CL_PROFILING_COMMAND_QUEUED);
    }
    PROF_END("frame");
    g_assert_cmpint(words[0], ==, 20);

    g_assert_cmpint(prof_save_csv("out.csv"), ==, 0);
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    g_autofree char *time = g_strdup_printf("unit=ns count=20 total=%" PRIu64, total);
    g_autofree char *wait = g_strdup_printf("unit=ns count=20 self= total=%" PRIu64, waited);
    assert_series(rows, "transfer", "clEnqueueReadBuffer", "time", time);
    assert_series(rows, "transfer", "clEnqueueReadBuffer", "queue_wait", wait);
    assert_series(rows, "transfer", "clEnqueueReadBuffer", "bytes",
                  "unit=B total=160 min=8 p50=8 path=frame/clEnqueueReadBuffer variant=");
}

static void test_commands_sit_under_their_zone_with_the_drivers_figures(void)
{
    const char *runtimes[] = {NULL, OCLGRIND};
    for (size_t i = 0; i < G_N_ELEMENTS(runtimes); i++) {
        g_autoptr(ProfSnapshot) snapshot = record_with_layer("measures_itself", runtimes[i]);
        assert_merged_outline(
            snapshot, "main(clBuildProgram:1 frame:1(clEnqueueReadBuffer:20)) "
                      "device(frame(clEnqueueWriteBuffer:20 bump:20 clEnqueueReadBuffer:20))");
        assert_losses(snapshot, "");
        g_assert_true(g_str_has_prefix(snapshot->tracks->top->last_child->name,
                                       runtimes[i] ? "Oclgrind" : "pthread"));
    }
}

static cl_program load(const Device *device, const char *prelude)
{
    const char *parts[] = {prelude, "kernel void tile(global int *x) { local int t[N];"
                                    " t[get_local_id(0)] = *x; barrier(CLK_LOCAL_MEM_FENCE);"
                                    " *x = t[1]; }"};
    return clCreateProgramWithSource(device->context, 2, parts, NULL, NULL);
}

static void run(const Device *device, cl_program program, cl_uint dimensions, const size_t *local)
{
    cl_kernel kernel;
    g_assert_cmpint(clCreateKernelsInProgram(program, 1, &kernel, NULL), ==, CL_SUCCESS);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &device->buffer);
    g_assert_cmpint(clEnqueueNDRangeKernel(device->queue, kernel, dimensions, NULL,
                                           (size_t[]){8, 2}, local, 0, NULL, NULL),
                    ==, CL_SUCCESS);
    clFinish(device->queue);
    clReleaseKernel(kernel);
}

static void build_and_run(const Device *device, const char *prelude, const char *options)
{
    cl_program program = load(device, prelude);
    clBuildProgram(program, 0, NULL, options, NULL, NULL);
    run(device, program, 1, (size_t[]){4});
    run(device, program, 2, NULL);
    clReleaseProgram(program);
}

SCENARIO(builds_one_name_several_ways)
{
    Device device = device_open(0, 0);
    build_and_run(&device, " ", "-DN=16");
    build_and_run(&device, " ", "-DN=32");
    build_and_run(&device, " ", "-DN=16");
    build_and_run(&device, "#define UNUSED\n", "-DN=16");

    cl_program part = load(&device, " ");
    clCompileProgram(part, 0, NULL, "-DN=64", 0, NULL, NULL, NULL, NULL);
    run(&device, clLinkProgram(device.context, 0, NULL, NULL, 1, &part, NULL, NULL, NULL), 1,
        (size_t[]){4});
}

static char *list_variants(const char *settings)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("builds_one_name_several_ways", settings);
    assert_merged_outline(snapshot, "main(clBuildProgram:5 clFinish:9 clCompileProgram:1 "
                                    "clLinkProgram:1) device(tile:9)");
    GString *list = g_string_new(NULL);
    PROF_FOR_EACH_CHILD (variant,
                         prof_tree_find(snapshot->tracks, snapshot->tracks->top->last_child,
                                        PROF_KIND_KERNEL, "tile"))
        g_string_append_printf(list, "%d %s %s\n", (int)variant->figures->count, variant->name,
                               prof_node_fields(variant).description);
    return g_string_free(list, FALSE);
}

static void test_a_kernel_breaks_down_by_build_and_size(void)
{
#define SIZED "tile global=8 local=4 build=???????? local_memory="
#define UNSIZED "tile global=8x2 local=auto build=???????? local_memory="
    g_autofree char *variants = list_variants("PROF_CSV=out.csv");
    g_test_message("%s", variants);
    g_assert_true(g_pattern_match_simple("2 " SIZED "64 private_memory=* options=-DN=16\n"
                                         "2 " UNSIZED "64 *-DN=16\n"
                                         "1 " SIZED "128 *-DN=32\n1 " UNSIZED "128 *-DN=32\n"
                                         "1 " SIZED "64 *-DN=16\n1 " UNSIZED "64 *-DN=16\n"
                                         "1 " SIZED "256 *-DN=64\n",
                                         variants));
    g_autofree char *next_run = list_variants(NULL);
    g_assert_cmpstr(next_run, ==, variants);

    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    g_assert_cmpuint(csv_sum_of_counts(rows, "kernel"), ==, 9);
    assert_contains(csv_cell(rows, "tile", "variant"), "tile global=8 local=4 build=");
    assert_contains(csv_cell(rows, "tile", "description"), " options=-DN=16");
}

SCENARIO(overtakes)
{
    Device device = device_open(0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = clCreateUserEvent(device.context, NULL),
             doom = clCreateUserEvent(device.context, NULL);
    device_launch(&device, gate);
    device_launch(&device, doom);
    clEnqueueFillBuffer(device.queue, device.buffer, "", 1, 0, 64, 0, NULL, NULL);
    clFlush(device.queue);
    checkpoint();
    clSetUserEventStatus(doom, -1);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(device.queue);
}

static void test_a_command_that_overtakes_shows_at_once(void)
{
    g_autofree char *settings = with_layer("PROF_KEEP=1");
    g_autoptr(Program) program = program_start("overtakes", settings);
    program_await_checkpoint(program);
    WAIT_UNTIL(count_calls_now(program, "clEnqueueFillBuffer") == 1);
    program_continue(program);
    program_finish_quietly(program);
    g_autoptr(ProfSnapshot) snapshot = program_read(program);
    assert_merged_outline(snapshot,
                          "main(clBuildProgram:1 clFinish:1) device(clEnqueueFillBuffer:1 bump:1)");
    assert_losses(snapshot, "1 command failed: bump");
}

static void *launch_many(void *device)
{
    for (int i = 0; i < 5000; i++) {
        clReleaseEvent(device_launch(device, NULL));
        if (i % 100 == 99)
            clFinish(((Device *)device)->queue);
    }
    return NULL;
}

SCENARIO(shares_two_devices)
{
    g_setenv("POCL_DEVICES", "pthread pthread", TRUE);
    Device devices[] = {device_open(1, 0), device_open(0, 0)};
    launch_many(&devices[0]);
    GThread *threads[4];
    for (int i = 0; i < 4; i++)
        threads[i] = g_thread_new("worker", launch_many, &devices[i % 2]);
    for (int i = 0; i < 4; i++)
        g_thread_join(threads[i]);
}

static void test_threads_and_twin_devices_count_exactly(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("shares_two_devices", NULL);
    assert_merged_outline(snapshot, "main(clBuildProgram:2 clFinish:50) worker(clFinish:200) "
                                    "device(bump:15000) device(bump:10000)");
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    g_assert_true(
        g_str_has_suffix(tree->top->first_child->next_sibling->next_sibling->name, " #2"));
    assert_losses(snapshot, "");
}

SCENARIO(splits_two_devices)
{
    g_setenv("POCL_DEVICES", "pthread pthread", TRUE);
    for (cl_uint index = 0; index < 2; index++) {
        cl_device_id part;
        const cl_device_partition_property one_unit[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
        g_assert_cmpint(clCreateSubDevices(device_open(index, 0).id, one_unit, 1, &part, NULL), ==,
                        0);
        cl_context context = clCreateContext(NULL, 1, &part, NULL, NULL, NULL);
        cl_command_queue queue = clCreateCommandQueue(context, part, 0, NULL);
        clEnqueueMarkerWithWaitList(queue, 0, NULL, NULL);
        clFinish(queue);
        clReleaseCommandQueue(queue);
        clReleaseContext(context);
        clReleaseDevice(part);
    }
}

static void test_sub_devices_are_parts_of_their_own_device(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("splits_two_devices", NULL);
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    const ProfNode *first = tree->top->first_child->next_sibling;
    g_assert_true(g_str_has_suffix(first->name, ", part 1") && !strchr(first->name, '#'));
    g_assert_true(g_str_has_suffix(first->next_sibling->name, " #2, part 1"));
}

static _Thread_local gboolean is_in_another_contexts_call;

static void note_destruction(cl_context context G_GNUC_UNUSED, void *count)
{
    g_assert_false(is_in_another_contexts_call);
    g_atomic_int_inc((int *)count);
}

SCENARIO(drops_contexts)
{
    Device device = device_open(0, 0);
    static int destroyed;
    for (int i = 0; i < 10; i++) {
        cl_context context = clCreateContext(NULL, 1, &device.id, NULL, NULL, NULL);
        clSetContextDestructorCallback(context, note_destruction, &destroyed);
        cl_command_queue queue = clCreateCommandQueue(context, device.id, 0, NULL);
        cl_event gate = clCreateUserEvent(context, NULL);
        clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL);
        clReleaseCommandQueue(queue);
        clReleaseContext(context);
        clSetUserEventStatus(gate, CL_COMPLETE);
        clReleaseEvent(gate);
        g_usleep(1000);
        is_in_another_contexts_call = TRUE;
        clFinish(device.queue);
        is_in_another_contexts_call = FALSE;
    }
    WAIT_UNTIL(g_atomic_int_get(&destroyed) == 10);
}

static void test_a_wait_never_runs_another_contexts_destructor(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("drops_contexts", NULL);
    g_assert_cmpuint(count_calls(snapshot->tracks, "clEnqueueMarkerWithWaitList"), ==, 10);
}

SCENARIO(counts_references)
{
    Device device = device_open(0, 0);
    cl_event event;
    clEnqueueMarkerWithWaitList(device.queue, 0, NULL, &event);
    clFlush(device.queue);
    cl_uint before, after;
    clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof before, &before, NULL);
    g_usleep(100000);
    clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof after, &after, NULL);
    g_assert_cmpuint(after, ==, before);
}

static void test_oclgrind_is_left_alone_between_the_hosts_calls(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("counts_references", OCLGRIND);
    g_assert_cmpuint(count_calls(snapshot->tracks, "clEnqueueMarkerWithWaitList"), ==, 1);
}

static void test_off_leaves_the_layer_out(void)
{
    g_autofree char *settings = with_layer("PROF_OFF=1 PROF_KEEP=1");
    g_autoptr(Program) program = program_start("looks_at_its_queues", settings);
    g_free(program_finish(program));
    g_assert_false(g_file_test("segments", G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/layer/the-program-cannot-tell", test_the_program_cannot_tell);
    test_add("/layer/commands-sit-under-their-zone-with-the-drivers-figures",
             test_commands_sit_under_their_zone_with_the_drivers_figures);
    test_add("/layer/a-kernel-breaks-down-by-build-and-size",
             test_a_kernel_breaks_down_by_build_and_size);
    test_add("/layer/a-command-that-overtakes-shows-at-once",
             test_a_command_that_overtakes_shows_at_once);
    test_add("/layer/threads-and-twin-devices-count-exactly",
             test_threads_and_twin_devices_count_exactly);
    test_add("/layer/sub-devices-are-parts-of-their-own-device",
             test_sub_devices_are_parts_of_their_own_device);
    test_add("/layer/a-wait-never-runs-another-contexts-destructor",
             test_a_wait_never_runs_another_contexts_destructor);
    test_add("/layer/oclgrind-is-left-alone-between-the-hosts-calls",
             test_oclgrind_is_left_alone_between_the_hosts_calls);
    test_add("/layer/off-leaves-the-layer-out", test_off_leaves_the_layer_out);
    return g_test_run();
}
