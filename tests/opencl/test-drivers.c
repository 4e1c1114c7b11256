/* The layer on the mock in the manner of real drivers, which it must not disturb. */
#include "support/inspect.h"
#include "support/mock.h"
#include "support/program.h"

#include <prof-opencl.h>

static Mock open_like(MockManner manner)
{
    Mock mock = mock_open();
    mock.control->manner = manner;
    mock.control->duration_ns = 0;
    mock.queue = clCreateCommandQueue(mock.context, mock.devices[0], 0, NULL);
    return mock;
}

static Mock open_as_told(void)
{
    return open_like((MockManner)strtol(g_getenv("MANNER"), NULL, 10));
}

static void assert_recorded(const char *scenario, MockManner manner, uint64_t steps,
                            const char *losses)
{
    g_test_message("%s in manner %d", scenario, manner);
    g_autofree char *settings = g_strdup_printf("MANNER=%d", manner);
    g_autoptr(ProfSnapshot) snapshot = record_with_layer(scenario, settings);
    assert_losses(snapshot, losses);
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    g_assert_cmpuint(count_calls(tree, "step"), ==, steps);
}

static void launch(const Mock *mock, MockFate fate)
{
    mock->control->fate = fate;
    mock_launch(mock, 1, NULL);
}

static void await_polls(const Mock *mock)
{
    int goal = g_atomic_int_get(&mock->control->timestamp_questions) + 20;
    WAIT_UNTIL(g_atomic_int_get(&mock->control->timestamp_questions) >= goal);
}

static const MockControl *control_at_exit;

/* Registered first, so that it runs after the layer's last collection. */
static void assert_no_flush(void)
{
    g_assert_cmpint(control_at_exit->flushes, ==, 0);
}

SCENARIO(leaves_commands_unflushed)
{
    atexit(assert_no_flush);
    Mock mock = open_as_told();
    control_at_exit = mock.control;
    launch(&mock, MOCK_SUCCEEDS);
    clFinish(mock.queue);
    for (int i = 0; i < 3; i++)
        launch(&mock, MOCK_NEVER_ENDS);
    mock.queue = clCreateCommandQueue(mock.context, mock.devices[0],
                                      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    launch(&mock, MOCK_NEVER_ENDS);
    launch(&mock, MOCK_SUCCEEDS);
    WAIT_UNTIL(g_atomic_int_get(&mock.control->live_events) == 4);
    await_polls(&mock);
}

static void test_polling_and_exit_never_flush(void)
{
    const MockManner manners[] = {MOCK_UNKNOWN, MOCK_LIKE_AMD, MOCK_LIKE_INTEL_GPU};
    for (size_t i = 0; i < G_N_ELEMENTS(manners); i++)
        assert_recorded("leaves_commands_unflushed", manners[i], 2,
                        "4 command pending at exit: step");
}

SCENARIO(fails_and_never_waits)
{
    Mock mock = open_as_told();
    launch(&mock, MOCK_FAILS);
    WAIT_UNTIL(g_atomic_int_get(&mock.control->live_events) == 0);
}

SCENARIO(fails_and_finishes)
{
    Mock mock = open_as_told();
    launch(&mock, MOCK_FAILS);
    clFinish(mock.queue);
}

SCENARIO(fails_on_a_busy_queue)
{
    Mock mock = open_as_told();
    for (int i = 0; i < 3; i++)
        launch(&mock, MOCK_FAILS);
    launch(&mock, MOCK_SUCCEEDS);
    launch(&mock, MOCK_NEVER_ENDS);
    WAIT_UNTIL(g_atomic_int_get(&mock.control->live_events) == 1);
    g_assert_cmpint(g_atomic_int_get(&mock.control->flushes), ==, 0);
}

static void test_failed_commands_are_noticed(void)
{
    for (MockManner manner = MOCK_LIKE_POCL; manner <= MOCK_LIKE_INTEL_GPU; manner++)
        assert_recorded("fails_and_never_waits", manner, 0, "1 command failed: step");
    assert_recorded("fails_and_finishes", MOCK_UNKNOWN, 0, "1 command failed: step");
    assert_recorded("fails_on_a_busy_queue", MOCK_UNKNOWN, 1,
                    "3 command failed: step; 1 command pending at exit: step");
}

static void count_call(cl_event event G_GNUC_UNUSED, cl_int status, void *calls)
{
    g_assert_cmpint(status, ==, CL_COMPLETE);
    g_atomic_int_inc((int *)calls);
}

SCENARIO(has_a_callback)
{
    Mock mock = open_as_told();
    int calls = 0;
    mock.control->fate = MOCK_NEVER_ENDS;
    cl_event event = mock_launch_lasting(&mock, 0);
    g_assert_cmpint(clSetEventCallback(event, CL_COMPLETE, NULL, NULL), ==, CL_INVALID_VALUE);
    g_assert_cmpint(clSetEventCallback(event, 9, count_call, NULL), ==, CL_INVALID_VALUE);
    g_assert_cmpint(clSetEventCallback(event, CL_COMPLETE, count_call, &calls), ==, CL_SUCCESS);
    clReleaseEvent(event);
    clFinish(mock.queue);

    mock.queue = clCreateCommandQueue(mock.context, mock.devices[0], 0, NULL);
    launch(&mock, MOCK_NEVER_ENDS);
    await_polls(&mock);
    clFinish(mock.queue);
    g_assert_cmpint(g_atomic_int_get(&calls), ==, 0);
    mock.control->run_callback();
    g_assert_cmpint(g_atomic_int_get(&calls), ==, 1);
    WAIT_UNTIL(g_atomic_int_get(&mock.control->live_events) == 0);
}

static void test_the_programs_callbacks_are_left_to_the_driver(void)
{
    assert_recorded("has_a_callback", MOCK_LIKE_INTEL_GPU, 2, "");
}

static cl_int ask_end(cl_event event)
{
    return clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(cl_ulong),
                                   &(cl_ulong){0}, NULL);
}

/* Each queue is released at once, so the mock offers its address for the next. */
SCENARIO(outlives_its_queues)
{
    Mock mock = open_as_told();
    const cl_command_queue_properties properties[] = {CL_QUEUE_PROFILING_ENABLE, 0, 0,
                                                      CL_QUEUE_PROFILING_ENABLE, 0};
    cl_event events[G_N_ELEMENTS(properties)];
    int queues = mock.control->live_queues;
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++) {
        mock.queue = clCreateCommandQueue(mock.context, mock.devices[0], properties[i], NULL);
        events[i] = mock_launch_lasting(&mock, 0);
        clFinish(mock.queue);
        clReleaseCommandQueue(mock.queue);
        for (size_t j = 0; j <= i; j++)
            g_assert_cmpint(ask_end(events[j]), ==,
                            properties[j] ? CL_SUCCESS : CL_PROFILING_INFO_NOT_AVAILABLE);
    }
    g_assert_cmpint(mock.control->live_queues, ==, queues);
    prof_cl_event(events[0], NULL);
}

/* More addresses than the layer passes over. */
SCENARIO(outlives_many_queues)
{
    Mock mock = open_as_told();
    cl_command_queue queues[30];
    cl_event events[G_N_ELEMENTS(queues)];
    for (size_t i = 0; i < G_N_ELEMENTS(queues); i++) {
        queues[i] = mock.queue =
            clCreateCommandQueue(mock.context, mock.devices[0], CL_QUEUE_PROFILING_ENABLE, NULL);
        events[i] = mock_launch_lasting(&mock, 0);
        clFinish(mock.queue);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(queues); i++)
        clReleaseCommandQueue(queues[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(queues); i++)
        clCreateCommandQueue(mock.context, mock.devices[0], 0, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(queues); i++)
        g_assert_cmpint(ask_end(events[i]), ==, CL_SUCCESS);
}

static void test_an_event_answers_as_before_once_its_queue_is_gone(void)
{
    assert_recorded("outlives_its_queues", MOCK_LIKE_AMD, 5, "");
    assert_recorded("outlives_many_queues", MOCK_LIKE_AMD, 30, "");
}

SCENARIO(names_an_extensions_command_late)
{
    Mock mock = open_as_told();
    MockWord (*enqueue)(MOCK_PARAMETERS) =
        clGetExtensionFunctionAddressForPlatform(mock.platform, "clEnqueueSomethingMOCK");
    cl_event event;
    enqueue((MockWord)mock.queue, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, (MockWord)&event, 0);
    clFinish(mock.queue);
    clReleaseCommandQueue(mock.queue);
    prof_cl_event(event, "step");
}

static void test_a_queue_that_is_gone_is_never_touched(void)
{
    assert_recorded("names_an_extensions_command_late", MOCK_LIKE_AMD, 1,
                    "1 extension command not timed: clEnqueueSomethingMOCK");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/drivers/polling-and-exit-never-flush", test_polling_and_exit_never_flush);
    test_add("/drivers/failed-commands-are-noticed", test_failed_commands_are_noticed);
    test_add("/drivers/the-programs-callbacks-are-left-to-the-driver",
             test_the_programs_callbacks_are_left_to_the_driver);
    test_add("/drivers/an-event-answers-as-before-once-its-queue-is-gone",
             test_an_event_answers_as_before_once_its_queue_is_gone);
    test_add("/drivers/a-queue-that-is-gone-is-never-touched",
             test_a_queue_that_is_gone_is_never_touched);
    return g_test_run();
}
