/* prof_cl_event() in a program that is also under the layer. */
#include "support/inspect.h"
#include "support/mock.h"
#include "support/program.h"

#include <prof-opencl.h>

#define MAX_KEPT 131072

SCENARIO(names_at_every_stage)
{
    Mock mock = mock_open();
    PROF_BEGIN("frame");
    mock.control->fate = MOCK_NEVER_ENDS;
    prof_cl_event(mock_launch_lasting(&mock, 10), "running");
    cl_event finished = mock_launch_lasting(&mock, 20), unnamed = mock_launch_lasting(&mock, 30);
    mock.control->fate = MOCK_FAILS;
    cl_event failed = mock_launch_lasting(&mock, 40);
    PROF_END("frame");
    clFinish(mock.queue);
    prof_cl_event(finished, "finished");
    prof_cl_event(finished, "again");
    prof_cl_event(unnamed, NULL);
    prof_cl_event(failed, "failed");
    prof_cl_event(NULL, "null");
}

static void test_a_named_command_counts_once_where_it_was_enqueued(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("names_at_every_stage", NULL);
    assert_merged_outline(snapshot,
                          "main(frame:1 clFinish:1) device(frame(running:1 finished:1 step:1))");
    g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_CL_LATE_NAME), ==, 1);
    g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_DEVICE_FAILED), ==, 1);
    g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_CL_BAD_EVENT), ==, 1);
    assert_contains(node_at(snapshot->tracks, "mock/frame/finished")->first_child->name,
                    "step global=1");
}

SCENARIO(names_and_is_gone)
{
    Mock mock = mock_open();
    cl_event event = mock_launch_lasting(&mock, 10);
    clFinish(mock.queue);
    prof_cl_event(event, "named");
    _exit(EXIT_SUCCESS);
}

static void test_what_is_finished_and_named_survives_a_crash(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("names_and_is_gone", NULL);
    assert_merged_outline(snapshot, "main(clFinish:1) device(named:1)");
}

SCENARIO(names_after_it_was_shown)
{
    Mock mock = mock_open();
    mock.control->duration_ns = 3000;
    mock_launch(&mock, 1, NULL);
    cl_event shortest = mock_launch_lasting(&mock, 1000),
             longest = mock_launch_lasting(&mock, 9000);
    mock_launch_lasting(&mock, 5000);
    clFinish(mock.queue);
    checkpoint();
    prof_cl_event(longest, "late");
    prof_cl_event(shortest, "late");
    checkpoint();
}

static void test_a_late_name_moves_the_figures_exactly(void)
{
    g_autofree char *settings = with_layer("PROF_CSV=out.csv");
    g_autoptr(Program) program = program_start("names_after_it_was_shown", settings);
    program_await_checkpoint(program);
    WAIT_UNTIL(count_calls_now(program, "step") == 4);
    program_continue(program);
    program_await_checkpoint(program);
    WAIT_UNTIL(count_calls_now(program, "late") == 2);
    program_continue(program);
    program_finish_quietly(program);

    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    assert_cells(rows, "step",
                 "count=2 total=8000 min=3000 max=5000 stddev=1000 exact=1 first=3000");
    g_assert_cmpstr(csv_cell(rows, "step", "histogram"), ==, "3000..3007=1 4992..5007=1");
    assert_cells(rows, "late",
                 "count=2 total=10000 min=1000 max=9000 stddev=4000 exact=1 first=1000");
    assert_series(rows, "kernel", "step", "queue_wait", "count=2");
    assert_series(rows, "kernel", "late", "queue_wait", "count=2");
    g_assert_cmpuint(csv_sum_of_counts(rows, "loss"), ==, 0);
}

#define NAMES 3
#define COMMANDS 3000

/* Names, saves and releases in a random order, and checks against its own tally. */
SCENARIO(names_at_random)
{
    static const char *const names[NAMES] = {"step", "a", "b"};
    Mock mock = mock_open();
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    cl_event held[64] = {0};
    guint64 lengths[64], counts[NAMES] = {0}, totals[NAMES] = {0}, maxima[NAMES] = {0};
    guint64 firsts[NAMES] = {0};
    int numbers[64], first_numbers[NAMES] = {0};
    for (int i = 0; i < COMMANDS + 64; i++) {
        int at = i < COMMANDS ? g_rand_int_range(random, 0, 64) : i - COMMANDS;
        int name = g_rand_int_range(random, 0, NAMES);
        if (held[at]) {
            if (name > 0)
                prof_cl_event(held[at], names[name]);
            clReleaseEvent(held[at]);
            if (counts[name]++ == 0 || numbers[at] < first_numbers[name]) {
                first_numbers[name] = numbers[at];
                firsts[name] = lengths[at];
            }
            totals[name] += lengths[at];
            maxima[name] = MAX(maxima[name], lengths[at]);
        }
        numbers[at] = i;
        lengths[at] = g_rand_int_range(random, 1, 20000);
        held[at] = i < COMMANDS ? mock_launch_lasting(&mock, lengths[at]) : NULL;
        if (i % 50 == 0)
            g_assert_cmpint(prof_save_csv("out.csv"), ==, 0);
    }
    clFinish(mock.queue);
    g_assert_cmpint(prof_save_csv("out.csv"), ==, 0);
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    for (int i = 0; i < NAMES; i++) {
        g_autofree char *expected = g_strdup_printf("count=%lu total=%lu max=%lu first=%lu exact=1",
                                                    counts[i], totals[i], maxima[i], firsts[i]);
        assert_cells(rows, names[i], expected);
    }
}

static void test_any_order_of_names_and_snapshots_adds_up(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("names_at_random", NULL);
    assert_losses(snapshot, "");
}

SCENARIO(holds_too_many)
{
    Mock mock = mock_open();
    cl_event first = mock_launch_lasting(&mock, 1), last = NULL;
    for (int i = 0; i < MAX_KEPT; i++)
        last = mock_launch_lasting(&mock, 1);
    clFinish(mock.queue);
    for (int i = 0; i < 2; i++)
        g_assert_cmpint(prof_save_csv("out.csv"), ==, 0);
    prof_cl_event(first, "first");
    prof_cl_event(last, "last");
}

static void test_only_so_many_wait_for_a_name(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("holds_too_many", NULL);
    assert_merged_outline(snapshot, "main(clFinish:1) device(step:131072 last:1)");
    assert_losses(snapshot, "1 name given too late: first");
}

SCENARIO(names_an_extension)
{
    Mock mock = mock_open();
    MockWord (*enqueue)(MOCK_PARAMETERS) =
        clGetExtensionFunctionAddressForPlatform(mock.platform, "clEnqueueSomethingMOCK");
    cl_event event;
    enqueue((MockWord)mock.queue, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, (MockWord)&event, 0);
    prof_cl_event(event, "by hand");
    clFinish(mock.queue);
}

static void test_what_the_layer_cannot_see_is_timed_by_hand(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("names_an_extension", NULL);
    assert_merged_outline(snapshot, "main(clFinish:1) device(by hand:1)");
}

static void test_the_demo_counts_the_same_under_the_layer(void)
{
    g_autofree char *settings = with_layer("PROF_CSV=out.csv");
    g_autoptr(Program) demo =
        program_start_command((const char *[]){g_getenv("TEST_DEMO"), "8", NULL}, settings);
    program_finish_quietly(demo);
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    assert_series(rows, "transfer", "download heat", "bytes", "count=8 min=262144");
    g_assert_cmpuint(csv_sum_of_counts(rows, "kernel"), ==, 64);
    g_assert_cmpuint(csv_sum_of_counts(rows, "transfer"), ==, 24);
    g_assert_cmpuint(csv_sum_of_counts(rows, "loss"), ==, 0);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/names/a-named-command-counts-once-where-it-was-enqueued",
             test_a_named_command_counts_once_where_it_was_enqueued);
    test_add("/names/what-is-finished-and-named-survives-a-crash",
             test_what_is_finished_and_named_survives_a_crash);
    test_add("/names/a-late-name-moves-the-figures-exactly",
             test_a_late_name_moves_the_figures_exactly);
    test_add("/names/any-order-of-names-and-snapshots-adds-up",
             test_any_order_of_names_and_snapshots_adds_up);
    test_add("/names/only-so-many-wait-for-a-name", test_only_so_many_wait_for_a_name);
    test_add("/names/what-the-layer-cannot-see-is-timed-by-hand",
             test_what_the_layer_cannot_see_is_timed_by_hand);
    test_add("/names/the-demo-counts-the-same-under-the-layer",
             test_the_demo_counts_the_same_under_the_layer);
    return g_test_run();
}
