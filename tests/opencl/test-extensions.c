/* Commands that are enqueued through extensions. */
#include "support/device.h"
#include "support/inspect.h"
#include "support/mock.h"
#include "support/program.h"

#include <CL/cl_ext.h>
#include <prof-opencl.h>

#define RUNS 3
#define KERNELS 20
#define BUFFER_RUN "clEnqueueCommandBufferKHR"

/* The arguments between the queue and the wait list, as in the registry: B is the flag for
 * blocking, S the size, and x any other. */
static const struct {
    const char *name, *arguments;
    ProfKind kind;
} calls[] = {
    {"clEnqueueMemcpyINTEL", "BxxS", PROF_KIND_TRANSFER},
    {"clEnqueueMemFillINTEL", "xxxS", PROF_KIND_TRANSFER},
    {"clEnqueueMemsetINTEL", "xxS", PROF_KIND_TRANSFER},
    {"clEnqueueMigrateMemINTEL", "xSx", PROF_KIND_TRANSFER},
    {"clEnqueueMemAdviseINTEL", "xxx", PROF_KIND_COMMAND},
    {"clEnqueueReadHostPipeINTEL", "xxBxS", PROF_KIND_TRANSFER},
    {"clEnqueueWriteHostPipeINTEL", "xxBxS", PROF_KIND_TRANSFER},
    {"clEnqueueAcquireVA_APIMediaSurfacesINTEL", "xx", PROF_KIND_COMMAND},
    {"clEnqueueReleaseVA_APIMediaSurfacesINTEL", "xx", PROF_KIND_COMMAND},
    {"clEnqueueWaitSemaphoresKHR", "xxx", PROF_KIND_COMMAND},
    {"clEnqueueSignalSemaphoresKHR", "xxx", PROF_KIND_COMMAND},
    {"clEnqueueAcquireExternalMemObjectsKHR", "xx", PROF_KIND_COMMAND},
    {"clEnqueueReleaseExternalMemObjectsKHR", "xx", PROF_KIND_COMMAND},
    {"clEnqueueMigrateMemObjectEXT", "xxx", PROF_KIND_TRANSFER},
    {"clEnqueueSVMFreeARM", "xxxx", PROF_KIND_COMMAND},
    {"clEnqueueSVMMemcpyARM", "BxxS", PROF_KIND_TRANSFER},
    {"clEnqueueSVMMemFillARM", "xxxS", PROF_KIND_TRANSFER},
    {"clEnqueueSVMMapARM", "BxxS", PROF_KIND_TRANSFER},
    {"clEnqueueSVMUnmapARM", "x", PROF_KIND_TRANSFER},
    {"clEnqueueAcquireGrallocObjectsIMG", "xx", PROF_KIND_COMMAND},
    {"clEnqueueReleaseGrallocObjectsIMG", "xx", PROF_KIND_COMMAND},
    {"clEnqueueGenerateMipmapIMG", "xxxxx", PROF_KIND_COMMAND},
};

static cl_int call(const Mock *mock, size_t number, cl_bool is_blocking, cl_event *event)
{
    MockWord w[MOCK_MAX_WORDS] = {(MockWord)mock->queue};
    g_autofree char *letters = g_strconcat(calls[number].arguments, "xx", NULL);
    size_t count = 1;
    for (const char *letter = letters; *letter; letter++, count++)
        w[count] = *letter == 'B'   ? is_blocking | UINT64_C(1) << 40
                   : *letter == 'S' ? 5000000000
                                    : 100 + count;
    w[count] = (MockWord)event;
    mock->control->event_at = count;
    MockWord (*enqueue)(MOCK_PARAMETERS) =
        clGetExtensionFunctionAddressForPlatform(mock->platform, calls[number].name);
    cl_int error = (cl_int)enqueue(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9],
                                   w[10], w[11], w[12], w[13]);
    g_assert_cmpmem(mock->control->arguments, count * sizeof *w, w, count * sizeof *w);
    return error;
}

SCENARIO(every_call)
{
    Mock mock = mock_open();
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        cl_event event;
        g_assert_cmpint(call(&mock, i, CL_FALSE, NULL), ==, CL_SUCCESS);
        g_assert_cmpint(call(&mock, i, CL_TRUE, &event), ==, CL_SUCCESS);
        prof_cl_event(event, NULL);
        clReleaseEvent(event);
    }
    mock.control->fate = MOCK_IS_REFUSED;
    g_assert_cmpint(call(&mock, 0, CL_FALSE, NULL), ==, CL_INVALID_VALUE);
    clFinish(mock.queue);
    WAIT_UNTIL(g_atomic_int_get(&mock.control->live_events) == 0);
}

static void test_every_known_call_is_passed_on_and_timed(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("every_call", NULL);
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    assert_losses(snapshot, "");
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_test_message("%s", calls[i].name);
        const ProfNode *node =
            prof_tree_find(tree, node_at(tree, "mock"), calls[i].kind, calls[i].name);
        g_assert_true(node && node->figures->count == 2 && node->figures->total == 2000);
        const ProfFigures *bytes = prof_node_metric(node, "bytes");
        g_assert_cmpuint(bytes ? bytes->total : 0, ==,
                         strchr(calls[i].arguments, 'S') ? 10000000000 : 0);
        const ProfNode *wait =
            prof_tree_find(tree, node_at(tree, "main"), PROF_KIND_ZONE, calls[i].name);
        g_assert_cmpuint(wait ? wait->figures->count : 0, ==, strchr(calls[i].arguments, 'B') != 0);
    }
}

#define EXTENSION(platform, name) \
    ((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name))

SCENARIO(runs_mock_buffers)
{
    Mock mock = mock_open();
    mock.control->manner = g_getenv("LIKE_POCL") ? MOCK_LIKE_POCL : MOCK_UNKNOWN;
    mock.control->is_serial = CL_TRUE;
    mock.control->duration_ns = 1000000;
    cl_command_queue queues[] = {clCreateCommandQueue(mock.context, mock.devices[0], 0, NULL),
                                 clCreateCommandQueue(mock.context, mock.devices[1],
                                                      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                                                      NULL)};
    clEnqueueCommandBufferKHR_fn enqueue = EXTENSION(mock.platform, clEnqueueCommandBufferKHR);
    cl_command_buffer_khr buffer =
        EXTENSION(mock.platform, clCreateCommandBufferKHR)(1, queues, NULL, NULL);
    cl_event event;
    enqueue(0, NULL, buffer, 0, NULL, NULL);
    enqueue(1, queues + 1, buffer, 0, NULL, &event);
    prof_cl_event(event, "named");
    clReleaseEvent(event);
    enqueue(2, queues, buffer, 0, NULL, NULL);
    mock.control->fate = MOCK_IS_REFUSED;
    g_assert_cmpint(enqueue(0, NULL, buffer, 0, NULL, NULL), ==, CL_INVALID_VALUE);
    clFinish(queues[0]);
    WAIT_UNTIL(g_atomic_int_get(&mock.control->live_events) == 0);
}

static void test_a_command_buffer_is_one_command_of_its_queue(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("runs_mock_buffers", NULL);
    assert_losses(snapshot, "1 extension command not timed: " BUFFER_RUN);
    g_assert_cmpuint(node_at(snapshot->tracks, "mock/" BUFFER_RUN)->figures->total, ==, 1000000);
    g_assert_cmpuint(node_at(snapshot->tracks, "mock #2/named")->figures->total, ==, 1000000);
}

static void test_an_event_that_is_known_to_be_wrong_is_not_used(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("runs_mock_buffers", "LIKE_POCL=1");
    assert_losses(snapshot, "2 extension command not timed: " BUFFER_RUN);
    g_assert_cmpuint(node_at(snapshot->tracks, "mock/" BUFFER_RUN)->figures->total, >=, 1000000);
}

static uint64_t ask_ns(cl_event event, cl_profiling_info which)
{
    cl_ulong ns;
    g_assert_cmpint(clGetEventProfilingInfo(event, which, sizeof ns, &ns, NULL), ==, CL_SUCCESS);
    return ns;
}

/* Each run follows a kernel that waits for a user event. Its time is more than its own event's, and
 * at most that since the kernel. */
SCENARIO(runs_a_real_buffer)
{
    Device device = device_open(0, CL_QUEUE_PROFILING_ENABLE);
    cl_platform_id platform;
    clGetDeviceInfo(device.id, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    cl_command_buffer_khr buffer =
        EXTENSION(platform, clCreateCommandBufferKHR)(1, &device.queue, NULL, NULL);
    clCommandNDRangeKernelKHR_fn add_kernel = EXTENSION(platform, clCommandNDRangeKernelKHR);
    for (int i = 0; i < KERNELS; i++)
        add_kernel(buffer, NULL, NULL, device.kernel, 1, NULL, &(size_t){DEVICE_ITEMS}, NULL, 0,
                   NULL, NULL, NULL);
    EXTENSION(platform, clFinalizeCommandBufferKHR)(buffer);

    uint64_t bounds[2] = {0};
    for (int i = 0; i < RUNS; i++) {
        cl_event gate = clCreateUserEvent(device.context, NULL), run;
        cl_event before = device_launch(&device, gate);
        /* The buffer stays pending for a moment after its last run. */
        WAIT_UNTIL(EXTENSION(platform, clEnqueueCommandBufferKHR)(0, NULL, buffer, 0, NULL, &run) ==
                   CL_SUCCESS);
        clSetUserEventStatus(gate, CL_COMPLETE);
        clFinish(device.queue);
        prof_cl_event(run, NULL);
        uint64_t end = ask_ns(run, CL_PROFILING_COMMAND_END);
        bounds[0] += end - ask_ns(run, CL_PROFILING_COMMAND_START);
        bounds[1] += end - ask_ns(before, CL_PROFILING_COMMAND_END);
    }
    g_assert_true(g_file_set_contents("bounds", (char *)bounds, sizeof bounds, NULL));
}

static void test_a_buffer_on_pocl_covers_its_kernels(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("runs_a_real_buffer", NULL);
    assert_losses(snapshot, "");
    g_autofree uint64_t *bounds = NULL;
    g_assert_true(g_file_get_contents("bounds", (char **)&bounds, NULL, NULL));
    const ProfNode *run = snapshot->tracks->top;
    while (run->kind != PROF_KIND_COMMAND)
        run = prof_node_next(run);
    g_assert_cmpuint(run->figures->count, ==, RUNS);
    g_assert_cmpuint(run->figures->total, >, bounds[0]);
    g_assert_cmpuint(run->figures->total, <=, bounds[1]);
}

static void test_without_the_layer_it_is_a_loss(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("runs_a_real_buffer", NULL);
    assert_losses(snapshot, "3 extension command not timed: " BUFFER_RUN);
}

SCENARIO(loads_il)
{
    Mock mock = mock_open();
    cl_program (*create)(cl_context, const void *, size_t, cl_int *) =
        clGetExtensionFunctionAddressForPlatform(mock.platform, "clCreateProgramWithILKHR");
    g_assert_nonnull(create(mock.context, g_getenv("CODE"), 3, NULL));
    mock_launch(&mock, 1, NULL);
    clFinish(mock.queue);
}

static char *dup_variant_of_il(const char *settings)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("loads_il", settings);
    g_assert_cmpuint(count_calls(snapshot->tracks, "clCreateProgramWithILKHR"), ==, 1);
    return g_strdup(node_at(snapshot->tracks, "mock/step")->first_child->name);
}

static void test_a_program_from_il_is_known_by_its_code(void)
{
    g_autofree char *one = dup_variant_of_il("CODE=one"), *two = dup_variant_of_il("CODE=two");
    g_autofree char *again = dup_variant_of_il("CODE=one");
    g_assert_cmpstr(one, !=, two);
    g_assert_cmpstr(one, ==, again);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/extensions/every-known-call-is-passed-on-and-timed",
             test_every_known_call_is_passed_on_and_timed);
    test_add("/extensions/a-command-buffer-is-one-command-of-its-queue",
             test_a_command_buffer_is_one_command_of_its_queue);
    test_add("/extensions/an-event-that-is-known-to-be-wrong-is-not-used",
             test_an_event_that_is_known_to_be_wrong_is_not_used);
    test_add("/extensions/a-buffer-on-pocl-covers-its-kernels",
             test_a_buffer_on_pocl_covers_its_kernels);
    test_add("/extensions/without-the-layer-it-is-a-loss", test_without_the_layer_it_is_a_loss);
    test_add("/extensions/a-program-from-il-is-known-by-its-code",
             test_a_program_from_il_is_known_by_its_code);
    return g_test_run();
}
