/* Iterations, resets and pauses, for commands that are recorded late and in any order. */
#include "support/inspect.h"
#include "support/mock.h"
#include "support/program.h"

#include <prof-opencl.h>

static Mock open_with_profiling(void)
{
    Mock mock = mock_open();
    mock.queue =
        clCreateCommandQueue(mock.context, mock.devices[0], CL_QUEUE_PROFILING_ENABLE, NULL);
    return mock;
}

static void launch_named(const Mock *mock, uint64_t ns, const char *name)
{
    cl_event event = mock_launch_lasting(mock, ns);
    prof_cl_event(event, name);
    clReleaseEvent(event);
}

static void for_both_collectors(const char *scenario, void (*check)(const ProfSnapshot *snapshot))
{
    g_autoptr(ProfSnapshot) alone = record(scenario, NULL);
    check(alone);
    g_autoptr(ProfSnapshot) layered = record_with_layer(scenario, NULL);
    check(layered);
}

static void assert_sums(const char *path, uint64_t count, double min, double max, double total)
{
    ProfStats sums;
    g_assert_cmpint(prof_query(path, "iteration_time", &sums, sizeof sums), ==, 0);
    g_assert_cmpuint(sums.count, ==, count);
    g_assert_true(sums.min == min && sums.max == max && sums.total == total && sums.exact == 1);
}

SCENARIO(runs_ahead_on_two_queues)
{
    Mock first = open_with_profiling(), second = first;
    second.queue =
        clCreateCommandQueue(first.context, first.devices[0], CL_QUEUE_PROFILING_ENABLE, NULL);
    first.control->fate = MOCK_NEVER_ENDS;
    for (uint64_t i = 1; i <= 100; i++) {
        PROF_BEGIN("frame");
        prof_items(5);
        launch_named(&first, 10 * i, "both");
        launch_named(&second, i, "both");
        if (i % 10 == 0)
            launch_named(&second, 7, "rare");
        PROF_END("frame");
        prof_iteration();
    }
    clFinish(first.queue);
    clFinish(second.queue);
    assert_sums("frame/both", 100, 11, 1100, 55550);
    assert_sums("frame/rare", 10, 7, 7, 70);
    ProfStats sums;
    g_assert_cmpint(prof_query("frame/both", "iteration_time", &sums, sizeof sums), ==, 0);
    g_assert_cmpfloat(sums.first, ==, 11);
}

static void check_per_item(const ProfSnapshot *snapshot)
{
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    const ProfNode *both = tree->top->last_child->first_child->first_child;
    g_assert_cmpfloat(prof_statistic(both, PROF_STAT_PER_ITEM), ==, 55550.0 / 500);
    assert_losses(snapshot, "");
}

static void test_a_command_counts_in_the_iteration_that_enqueued_it(void)
{
    for_both_collectors("runs_ahead_on_two_queues", check_per_item);
}

SCENARIO(names_late)
{
    Mock mock = mock_open();
    cl_event in_time = mock_launch_lasting(&mock, 10), too_late = mock_launch_lasting(&mock, 200);
    mock_launch_lasting(&mock, 3000);
    ProfStats stats;
    g_assert_cmpint(prof_query("step", NULL, &stats, sizeof stats), ==, 0);
    prof_cl_event(in_time, "named");
    g_assert_cmpint(prof_query("named", NULL, &stats, sizeof stats), ==, 0);
    prof_iteration();
    assert_sums("named", 1, 10, 10, 10);
    assert_sums("step", 1, 3200, 3200, 3200);

    prof_cl_event(too_late, "named");
    g_assert_cmpint(prof_query("step", "iteration_time", &stats, sizeof stats), ==, 0);
    g_assert_true(stats.exact == 0);
}

static void test_a_late_name_moves_the_sum_or_flags_it(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("names_late", NULL);
    assert_merged_outline(snapshot, "main((iteration):1) device(step:1 named:2)");
}

SCENARIO(resets)
{
    Mock mock = open_with_profiling();
    launch_named(&mock, 1000, "kept");
    cl_event unnamed = mock_launch_lasting(&mock, 2000);
    ProfStats stats;
    g_assert_cmpint(prof_query("kept", NULL, &stats, sizeof stats), ==, 0);
    launch_named(&mock, 3000, "finished");
    mock.control->fate = MOCK_NEVER_ENDS;
    launch_named(&mock, 4000, "running");
    prof_reset();
    clReleaseEvent(unnamed);
    launch_named(&mock, 5, "kept");
    clFinish(mock.queue);
    prof_iteration();
    assert_sums("kept", 1, 5, 5, 5);
}

static void check_only_one_kept(const ProfSnapshot *snapshot)
{
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    const ProfNode *device = tree->top->last_child;
    g_assert_true(device->time == 5 && device->first_child == device->last_child);
    g_assert_cmpstr(device->first_child->name, ==, "kept");
    g_assert_cmpuint(prof_bucket_list_sum(device->first_child->figures->buckets), ==, 1);
    assert_losses(snapshot, "");
}

static void test_a_reset_leaves_out_what_was_enqueued_before(void)
{
    for_both_collectors("resets", check_only_one_kept);
}

SCENARIO(pauses)
{
    Mock mock = open_with_profiling();
    mock.control->fate = MOCK_NEVER_ENDS;
    launch_named(&mock, 5, "kept");
    prof_pause();
    launch_named(&mock, 1000, "skipped");
    clFinish(mock.queue);
}

static void test_a_pause_leaves_out_what_is_enqueued_during_it(void)
{
    for_both_collectors("pauses", check_only_one_kept);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/control/a-command-counts-in-the-iteration-that-enqueued-it",
             test_a_command_counts_in_the_iteration_that_enqueued_it);
    test_add("/control/a-late-name-moves-the-sum-or-flags-it",
             test_a_late_name_moves_the_sum_or_flags_it);
    test_add("/control/a-reset-leaves-out-what-was-enqueued-before",
             test_a_reset_leaves_out_what_was_enqueued_before);
    test_add("/control/a-pause-leaves-out-what-is-enqueued-during-it",
             test_a_pause_leaves_out_what_is_enqueued_during_it);
    return g_test_run();
}
