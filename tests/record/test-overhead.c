/* What libprof says of its own cost. The cost itself is for the benchmarks. */
#include "snapshot/analysis/overhead-share.h"
#include "support/inspect.h"

#include <math.h>
#include <prof.h>

SCENARIO(one_zone)
{
    if (g_getenv("START_PAUSED")) {
        prof_pause();
        PROF_SCOPE("left out");
        prof_resume();
    }
    PROF_SCOPE("only");
}

static void test_a_run_knows_its_cost_and_the_trial_leaves_no_trace(void)
{
    if (skip_if_emulated("its counter's steps are longer than the trial"))
        return;
    static const char *const settings[] = {"START_PAUSED=", "START_PAUSED=1",
                                           "PROF_CLOCK=monotonic", "PROF_INSTRUMENTS=cpu_time"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autoptr(ProfSnapshot) snapshot = record("one_zone", settings[i]);
        assert_outline(snapshot->tracks, "main(only:1)");
        assert_losses(snapshot, "");
        g_assert_cmpuint(snapshot->runs->overhead.inside, >, 0);
        g_assert_cmpuint(snapshot->runs->overhead.around, >, snapshot->runs->overhead.inside);
    }
}

SCENARIO(many_calls)
{
    for (int i = 0; i < 1000; i++) {
        PROF_SCOPE("call");
    }
}

static void test_instruments_are_timed_only_if_there_are_any(void)
{
    g_autoptr(ProfSnapshot) with = record("many_calls", "PROF_INSTRUMENTS=cpu_time");
    g_autoptr(ProfSnapshot) without = record("many_calls", NULL);
    g_assert_cmpuint(with->runs->overhead.instruments, >, 0);
    g_assert_cmpuint(without->runs->overhead.instruments, ==, 0);
}

static ProfSnapshot *open_table(const char *text, gboolean merges_runs)
{
    g_assert_true(g_file_set_contents("rows.csv", text, -1, NULL));
    g_autoptr(GError) error = NULL;
    ProfSnapshot *snapshot =
        prof_load_one("rows.csv", &(ProfLoadOptions){.merges_runs = merges_runs}, &error);
    g_assert_no_error(error);
    return snapshot;
}

#define COLUMNS "run_id,overhead_inside,overhead_around,path,kind,metric,track,count,total"

static double overhead_at(const ProfTree *tree, const char *path)
{
    return prof_statistic(node_at(tree, path), PROF_STAT_OVERHEAD);
}

static void assert_charges(gboolean merges_runs)
{
    g_autoptr(ProfSnapshot) snapshot =
        open_table(COLUMNS "\n"
                           "1,10,30,a,zone,time,main,2,100000\n"
                           "1,10,30,a/b,zone,time,main,100,50000\n"
                           "1,10,30,a/b/a,zone,time,main,1000,12500\n"
                           "1,10,30,a/s,span,time,main,500,600\n"
                           "1,10,30,c,zone,time,main,10,70\n"
                           "2,20,50,a,zone,time,main,3,900000\n"
                           "3,,,old,zone,time,main,1000,1000\n",
                   merges_runs);
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    g_assert_cmpfloat(overhead_at(tree, "main/a/b/a"), ==, 1000 * 10);
    g_assert_cmpfloat(overhead_at(tree, "main/a/b"), ==, 100 * 10 + 1000 * 30);
    g_assert_cmpfloat(overhead_at(tree, "main/a"), ==, 2 * 10 + 1100 * 30 + 3 * 20);
    g_assert_cmpfloat(overhead_at(tree, "main/c"), ==, 70);
    g_assert_true(isnan(overhead_at(tree, "main/a/s")) && isnan(overhead_at(tree, "main/old")));
    g_assert_cmpint(prof_overhead_judge(node_at(tree, "main/a/b")), ==,
                    PROF_OVERHEAD_FROM_INNER_ZONES);
    g_assert_cmpint(prof_overhead_judge(node_at(tree, "main/c")), ==, PROF_OVERHEAD_TOO_SHORT);
    g_autoptr(ProfTree) callers = invert_fully(tree, NULL);
    g_assert_cmpfloat(overhead_at(callers, "all threads/a/b"), ==, 1000 * 10);

    g_autofree char *report = dup_as("tree", snapshot), *by_name = dup_as("table", snapshot);
    assert_contains(report, " b [recurses] [mostly overhead]\n");
    assert_contains(report, " c * [mostly overhead]\n");
    assert_contains(report, " a [recursive, depth 2]\n");
    assert_contains(report, " old *\n");
    assert_contains(report, "at least 10 ns to its own time, and 30 ns to each enclosing zone's\n");
    assert_contains(by_name, " b [mostly overhead]\n");
    assert_contains(by_name, " a\n");
}

static void test_a_zone_bears_its_own_calls_and_all_those_inside(void)
{
    assert_charges(FALSE);
    assert_charges(TRUE);
}

static void test_only_calls_with_an_instrument_are_charged_for_it(void)
{
    g_autoptr(ProfSnapshot) snapshot =
        open_table(COLUMNS ",overhead_instruments\n"
                           "1,10,30,a,zone,time,main,1,900000,1000\n"
                           "1,10,30,a/b,zone,time,main,100,50000,1000\n"
                           "1,10,30,a/b,zone,cpu_time,main,40,50000,1000\n"
                           "1,10,30,a/b,zone,noted_time,main,90,45000,1000\n",
                   FALSE);
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    g_assert_cmpfloat(overhead_at(tree, "main/a"), ==, 10 + 100 * 30 + 40 * 1000);
    g_autofree char *report = dup_as("tree", snapshot);
    assert_contains(report, "(1030 with instruments)");
}

static void test_one_slow_call_does_not_hide_that_the_rest_are_too_short(void)
{
    g_autoptr(ProfSnapshot) snapshot =
        open_table(COLUMNS ",min,max,histogram\n"
                           "1,10,30,a,zone,time,main,100,9188,12,8000,12..12=99 7936..8063=1\n"
                           "1,10,30,b,zone,time,main,100,792012,12,8000,12..12=1 7936..8063=99\n"
                           "1,10,30,c,zone,time,main,100,81080,12,8000,12..12=90 7936..8063=10\n",
                   FALSE);
    g_autofree char *report = dup_as("tree", snapshot);
    assert_contains(report, " a * [mostly overhead]\n");
    assert_contains(report, " b *\n");
    assert_contains(report, " c *\n");
}

static void test_nothing_is_claimed_where_the_cost_is_unknown(void)
{
    g_autoptr(ProfSnapshot) snapshot =
        open_table(COLUMNS "\n1,,,a,zone,time,main,1000,1000\n", FALSE);
    g_autofree char *report = dup_as("tree", snapshot);
    g_assert_null(strstr(report, "verhead"));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/overhead/a-run-knows-its-cost-and-the-trial-leaves-no-trace",
             test_a_run_knows_its_cost_and_the_trial_leaves_no_trace);
    test_add("/overhead/a-zone-bears-its-own-calls-and-all-those-inside",
             test_a_zone_bears_its_own_calls_and_all_those_inside);
    test_add("/overhead/instruments-are-timed-only-if-there-are-any",
             test_instruments_are_timed_only_if_there_are_any);
    test_add("/overhead/only-calls-with-an-instrument-are-charged-for-it",
             test_only_calls_with_an_instrument_are_charged_for_it);
    test_add("/overhead/one-slow-call-does-not-hide-that-the-rest-are-too-short",
             test_one_slow_call_does_not_hide_that_the_rest_are_too_short);
    test_add("/overhead/nothing-is-claimed-where-the-cost-is-unknown",
             test_nothing_is_claimed_where_the_cost_is_unknown);
    return g_test_run();
}
