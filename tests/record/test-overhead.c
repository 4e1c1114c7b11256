/* What libprof says of its own cost. The cost itself is for the benchmarks. */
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

static ProfSnapshot *open_rows(const char *rows)
{
    g_autofree char *text = g_strconcat(
        "run_id,overhead_inside,overhead_around,path,kind,metric,track,count,total\n", rows, NULL);
    g_assert_true(g_file_set_contents("rows.csv", text, -1, NULL));
    g_autoptr(GError) error = NULL;
    ProfSnapshot *snapshot = prof_load_one("rows.csv", &(ProfLoading){0}, &error);
    g_assert_no_error(error);
    return snapshot;
}

static double overhead_at(const ProfTree *tree, const char *path)
{
    return prof_statistic(node_at(tree, path), PROF_STAT_OVERHEAD);
}

static void test_a_zone_bears_its_own_calls_and_all_those_inside(void)
{
    g_autoptr(ProfSnapshot) snapshot = open_rows("1,10,30,a,zone,time,main,2,100000\n"
                                                 "1,10,30,a/b,zone,time,main,100,50000\n"
                                                 "1,10,30,a/b/a,zone,time,main,1000,12500\n"
                                                 "1,10,30,a/s,span,time,main,500,600\n"
                                                 "1,10,30,c,zone,time,main,10,70\n"
                                                 "2,20,50,a,zone,time,main,3,900000\n"
                                                 "3,,,old,zone,time,main,1000,1000\n");
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot);
    g_assert_cmpfloat(overhead_at(tree, "main/a/b/a"), ==, 1000 * 10);
    g_assert_cmpfloat(overhead_at(tree, "main/a/b"), ==, 100 * 10 + 1000 * 30);
    g_assert_cmpfloat(overhead_at(tree, "main/a"), ==, 2 * 10 + 1100 * 30 + 3 * 20);
    g_assert_cmpfloat(overhead_at(tree, "main/c"), ==, 70);
    g_assert_true(isnan(overhead_at(tree, "main/a/s")) && isnan(overhead_at(tree, "main/old")));

    g_autofree char *report = dup_as("tree", snapshot), *by_name = dup_as("table", snapshot);
    assert_contains(report, " b [62% overhead]\n");
    assert_contains(report, " a [80% overhead]\n");
    assert_contains(report, " a\n");
    assert_contains(report, " old\n");
    assert_contains(report, "a call adds about 20 ns to its zone, and 50 ns to each around it\n");
    assert_contains(by_name, " b [62% overhead]\n");
    assert_contains(by_name, " a\n");
}

static void test_nothing_is_claimed_where_the_cost_is_unknown(void)
{
    g_autoptr(ProfSnapshot) snapshot = open_rows("1,,,a,zone,time,main,1000,1000\n");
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
    test_add("/overhead/nothing-is-claimed-where-the-cost-is-unknown",
             test_nothing_is_claimed_where_the_cost_is_unknown);
    return g_test_run();
}
