#include "snapshot/analysis/merge.h"
#include "support/device.h"
#include "support/inspect.h"
#include "support/program.h"

#include <inttypes.h>
#include <math.h>
#include <prof-opencl.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#define LAUNCHES 500

static void launch(const Device *device, cl_event after, const char *name)
{
    cl_event event = device_launch(device, after);
    prof_cl_event(event, name);
    clReleaseEvent(event);
}

static int compare_durations(const void *a, const void *b)
{
    return (*(const cl_ulong *)a > *(const cl_ulong *)b) -
           (*(const cl_ulong *)a < *(const cl_ulong *)b);
}

static double number_in(const GPtrArray *rows, const char *column)
{
    return g_ascii_strtod(csv_cell(rows, "bump", column), NULL);
}

/* The scenario checks itself, since only it has the events. */
SCENARIO(measured)
{
    Device device = device_open(0, CL_QUEUE_PROFILING_ENABLE);
    cl_event events[LAUNCHES];
    for (int i = 0; i < LAUNCHES; i++)
        prof_cl_event(events[i] = device_launch(&device, NULL), "bump");
    clFinish(device.queue);
    g_assert_cmpint(prof_save_csv("out.csv"), ==, 0);

    cl_ulong durations[LAUNCHES], total = 0;
    for (int i = 0; i < LAUNCHES; i++) {
        cl_ulong start = 0, end = 0;
        clGetEventProfilingInfo(events[i], CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
        clGetEventProfilingInfo(events[i], CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
        total += durations[i] = end - start;
    }
    qsort(durations, LAUNCHES, sizeof *durations, compare_durations);
    double mean = (double)total / LAUNCHES, squares = 0;
    for (int i = 0; i < LAUNCHES; i++)
        squares += pow((double)durations[i] - mean, 2);

    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    g_autofree char *exact =
        g_strdup_printf("kind=kernel count=%d total=%" PRIu64 " min=%" PRIu64 " max=%" PRIu64,
                        LAUNCHES, total, durations[0], durations[LAUNCHES - 1]);
    assert_cells(rows, "bump", exact);
    g_assert_cmpfloat_with_epsilon(number_in(rows, "mean"), mean, 0.001);
    g_assert_cmpfloat_with_epsilon(number_in(rows, "stddev"), sqrt(squares / LAUNCHES), 0.001);
    g_assert_cmpfloat_with_epsilon(number_in(rows, "p50") / (double)durations[249], 1, 0.0025);
    g_assert_cmpfloat_with_epsilon(number_in(rows, "p90") / (double)durations[449], 1, 0.0025);
    g_assert_cmpfloat_with_epsilon(number_in(rows, "p99") / (double)durations[494], 1, 0.0025);
}

static void test_figures_right_after_finish_equal_the_events(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("measured", NULL);
    assert_outline(snapshot->tracks, "device(bump:500)");
}

SCENARIO(goes_quiet)
{
    Device device =
        device_open(0, CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = clCreateUserEvent(device.context, NULL), event;
    PROF_BEGIN("frame");
    launch(&device, gate, "blocked");
    PROF_BEGIN("solve");
    launch(&device, NULL, NULL);
    static cl_int word;
    clEnqueueReadBuffer(device.queue, device.buffer, CL_FALSE, 0, sizeof word, &word, 0, NULL,
                        &event);
    prof_cl_event(event, NULL);
    PROF_END("solve");
    PROF_END("frame");
    clFlush(device.queue);
    checkpoint();
}

static void test_commands_show_under_their_zone_with_no_further_call(void)
{
    g_autoptr(Program) program = program_start("goes_quiet", "PROF_KEEP=1");
    program_await_checkpoint(program);
    WAIT_UNTIL(count_calls_now(program, NULL) == 4);
    program_continue(program);
    program_finish_quietly(program);

    g_autoptr(ProfSnapshot) snapshot = program_read(program);
    const ProfNode *device = snapshot->tracks->top->last_child;
    const ProfNode *solve =
        prof_tree_find(snapshot->tracks, device, PROF_KIND_PATH, "frame")->first_child;
    g_assert_cmpstr(solve->name, ==, "solve");
    g_assert_nonnull(
        prof_tree_find(snapshot->tracks, solve, PROF_KIND_KERNEL, "clEnqueueNDRangeKernel"));
    g_assert_nonnull(
        prof_tree_find(snapshot->tracks, solve, PROF_KIND_TRANSFER, "clEnqueueReadBuffer"));
    g_assert_true(device->time == solve->first_child->time + solve->last_child->time);
    assert_losses(snapshot, "1 command pending at exit: blocked");
}

SCENARIO(unprofiled)
{
    Device device = device_open(0, 0);
    for (int i = 0; i < 10; i++)
        launch(&device, NULL, "bump");
    clFinish(device.queue);
}

static void test_a_queue_without_profiling_gets_one_message(void)
{
    g_autoptr(Program) program = program_start("unprofiled", "PROF_KEEP=1");
    g_autofree char *errors = program_finish(program);
    assert_contains(errors, "CL_QUEUE_PROFILING_ENABLE");
    g_assert_cmpstr(strchr(errors, '\n'), ==, "\n");
    g_autoptr(ProfSnapshot) snapshot = program_read(program);
    assert_outline(snapshot->tracks, "");
    assert_losses(snapshot, "10 queue without profiling: bump");
}

static void test_off_leaves_opencl_alone(void)
{
    g_autoptr(Program) program = program_start("unprofiled", "PROF_OFF=1");
    program_finish_quietly(program);
    g_assert_false(g_file_test("segments", G_FILE_TEST_EXISTS));
}

SCENARIO(bad_events)
{
    Device device = device_open(0, CL_QUEUE_PROFILING_ENABLE);
    cl_event gate = clCreateUserEvent(device.context, NULL);
    prof_cl_event(NULL, "null");
    prof_cl_event(gate, "user");
    launch(&device, gate, "doomed");
    clSetUserEventStatus(gate, -42);
}

static void test_bad_events_are_losses(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("bad_events", NULL);
    assert_outline(snapshot->tracks, "");
    assert_losses(snapshot, "1 event without a command: null; 1 event without a command: user; "
                            "1 command failed: doomed");
}

static void *flood(void *device)
{
    for (int i = 0; i < 5000; i++)
        launch(device, NULL, "bump");
    clFinish(((Device *)device)->queue);
    return NULL;
}

SCENARIO(twins)
{
    Device devices[] = {device_open(0, CL_QUEUE_PROFILING_ENABLE),
                        device_open(1, CL_QUEUE_PROFILING_ENABLE)};
    pthread_t thread;
    pthread_create(&thread, NULL, flood, &devices[0]);
    flood(&devices[1]);
    pthread_join(thread, NULL);
}

static void test_two_devices_of_one_name_stay_apart(void)
{
    g_setenv("POCL_DEVICES", "pthread pthread", TRUE);
    g_autoptr(ProfSnapshot) snapshot = record("twins", NULL);
    g_unsetenv("POCL_DEVICES");
    g_autoptr(ProfTree) merged = prof_merge_by_path(snapshot, NULL);
    assert_outline(merged, "device(bump:5000) device(bump:5000)");
    g_assert_true(g_str_has_suffix(merged->top->first_child->name, " #2") !=
                  g_str_has_suffix(merged->top->last_child->name, " #2"));
    assert_losses(snapshot, "");
}

static void exit_now(int number G_GNUC_UNUSED)
{
    exit(EXIT_SUCCESS);
}

SCENARIO(interrupted)
{
    /* The driver's threads inherit the mask, which leaves the signal to this one. */
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &alarm, NULL);
    Device device = device_open(0, CL_QUEUE_PROFILING_ENABLE);
    launch(&device, NULL, "bump");
    clFinish(device.queue);
    cl_event gate = clCreateUserEvent(device.context, NULL), blocked = device_launch(&device, gate);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = exit_now}, NULL);
    prof_cl_event(blocked, "blocked");
    pthread_sigmask(SIG_UNBLOCK, &alarm, NULL);
    ualarm(3000, 0);
    for (;;)
        prof_cl_event(blocked, "blocked");
}

static void test_exit_from_a_signal_handler_does_not_hang(void)
{
    for (int round = 0; round < 8; round++) {
        g_autoptr(ProfSnapshot) snapshot = record("interrupted", NULL);
        g_assert_cmpint(snapshot->runs->state, ==, PROF_RUN_EXITED);
        g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_DEVICE_PENDING), >, 0);
    }
}

static void test_the_demo_checks_out(void)
{
    g_autoptr(Program) demo = program_start_command(
        (const char *[]){g_getenv("TEST_DEMO"), "8", NULL}, "PROF_CSV=out.csv");
    program_finish_quietly(demo);
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    assert_cells(rows, "diffuse", "kind=kernel count=48 path=frame/plate/conduct/diffuse");
    assert_cells(rows, "integrate", "count=16 track=worker threads=1");
    g_assert_cmpuint(csv_sum_of_counts(rows, "kernel"), ==, 64);
    g_assert_cmpuint(csv_sum_of_counts(rows, "transfer"), ==, 24);
    g_assert_cmpuint(csv_sum_of_counts(rows, "loss"), ==, 0);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/events/figures-right-after-finish-equal-the-events",
             test_figures_right_after_finish_equal_the_events);
    test_add("/events/commands-show-under-their-zone-with-no-further-call",
             test_commands_show_under_their_zone_with_no_further_call);
    test_add("/events/a-queue-without-profiling-gets-one-message",
             test_a_queue_without_profiling_gets_one_message);
    test_add("/events/off-leaves-opencl-alone", test_off_leaves_opencl_alone);
    test_add("/events/bad-events-are-losses", test_bad_events_are_losses);
    test_add("/events/two-devices-of-one-name-stay-apart", test_two_devices_of_one_name_stay_apart);
    test_add("/events/exit-from-a-signal-handler-does-not-hang",
             test_exit_from_a_signal_handler_does_not_hang);
    test_add("/events/the-demo-checks-out", test_the_demo_checks_out);
    return g_test_run();
}
