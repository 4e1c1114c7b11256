/* The regression gate, on seeded runs that drift as real ones do. */
#include "core/diff/judge.h"
#include "support/calls.h"
#include "support/inspect.h"

#include <math.h>

#define ZONES 12
#define CALLS 200
#define SLOWED 4

static double gaussian(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

/* Calls vary by 10 %. Each run, and each zone in it, is off by `drift` or so. */
static void add_runs(ProfDiff *diff, ProfSide side, GRand *random, int runs, double drift,
                     double slowdown)
{
    for (int run = 0; run < runs; run++) {
        g_autoptr(ProfSnapshot) snapshot = prof_snapshot_new();
        ProfTree *tree = snapshot->tracks;
        g_autofree char *thread = g_strdup_printf("thread %u", g_rand_int(random));
        ProfNode *root = prof_tree_append(tree, tree->top, PROF_KIND_THREAD, thread);
        double of_run = exp(drift * gaussian(random));
        for (int zone = 0; zone < ZONES; zone++) {
            ProfNode *node =
                prof_tree_append(tree, root, PROF_KIND_ZONE, (char[]){(char)('a' + zone), '\0'});
            double usual = 1e4 * (zone + 1) * of_run * exp(drift * gaussian(random)) *
                           (zone == SLOWED ? slowdown : 1);
            for (int call = 0; call < CALLS; call++)
                add_call(&prof_node_edit_data(node)->figures,
                         (uint64_t)(usual * exp(0.1 * gaussian(random))), PROF_PRECISION_ZONE);
        }
        prof_diff_add_run(diff, side, snapshot);
    }
}

/* The paths with that verdict, in order. */
static char *judge(guint32 seed, ProfDiffRule rule, int runs, double drift, double slowdown,
                   ProfVerdict verdict)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(ProfDiff) diff = prof_diff_new(rule);
    add_runs(diff, PROF_SIDE_BASE, random, runs, drift, 1);
    add_runs(diff, PROF_SIDE_NEW, random, runs, drift, slowdown);
    g_autoptr(GPtrArray) changes = prof_diff_judge(diff, NULL);
    GString *paths = g_string_new(NULL);
    for (guint i = 0; i < changes->len; i++)
        if (((ProfChange *)changes->pdata[i])->verdict == verdict)
            g_string_append(paths, ((ProfChange *)changes->pdata[i])->path);
    return g_string_free(paths, FALSE);
}

#define assert_judged(expected, ...)                  \
    do {                                              \
        g_autofree char *paths_ = judge(__VA_ARGS__); \
        g_assert_cmpstr(paths_, ==, expected);        \
    } while (0)

static const ProfDiffRule five_percent = {.limit = 0.05};

static void test_the_gate_catches_one_slower_zone_and_passes_unchanged_pairs(void)
{
    for (guint32 seed = 1; seed <= 20; seed++) {
        assert_judged("", seed, five_percent, 5, 0.02, 1, PROF_VERDICT_REGRESSED);
        assert_judged("e", seed, five_percent, 5, 0.02, 1.2, PROF_VERDICT_REGRESSED);
        assert_judged("", seed, five_percent, 1, 0, 1, PROF_VERDICT_REGRESSED);
        assert_judged("e", seed, five_percent, 1, 0, 1.2, PROF_VERDICT_REGRESSED);
    }
}

static void test_only_repeats_tell_drift_from_a_regression(void)
{
    guint alarms[2] = {0};
    for (guint32 seed = 1; seed <= 20; seed++) {
        for (int repeats = 0; repeats < 2; repeats++) {
            g_autofree char *paths =
                judge(seed, five_percent, repeats ? 5 : 1, 0.1, 1, PROF_VERDICT_REGRESSED);
            alarms[repeats] += *paths != '\0';
        }
    }
    g_assert_cmpuint(alarms[0], >, 10);
    g_assert_cmpuint(alarms[1], <=, 1);
    g_autofree char *unsure = judge(1, five_percent, 3, 0.2, 1.5, PROF_VERDICT_INCONCLUSIVE);
    assert_contains(unsure, "e");
}

static void test_the_rule_picks_the_figure_the_limit_and_the_series(void)
{
    assert_judged("e", 1, (ProfDiffRule){.limit = 0.3}, 5, 0.01, 1.2, PROF_VERDICT_ROSE);
    assert_judged("e", 1, five_percent, 5, 0.01, 0.8, PROF_VERDICT_FELL);
    assert_judged("e", 1, (ProfDiffRule){.figures = PROF_FIGURE_BIT(P99), .limit = 0.1}, 5, 0.01,
                  1.3, PROF_VERDICT_REGRESSED);
    assert_judged("e", 1, (ProfDiffRule){.figures = PROF_FIGURE_BIT(P99), .limit = 0.1}, 1, 0, 2,
                  PROF_VERDICT_REGRESSED);
    assert_judged("e", 1, (ProfDiffRule){.figures = PROF_FIGURE_BIT(TOTAL), .limit = 0.1}, 5, 0.01,
                  1.2, PROF_VERDICT_REGRESSED);
    assert_judged("", 1, (ProfDiffRule){.figures = PROF_FIGURE_BIT(CALLS)}, 1, 0, 2,
                  PROF_VERDICT_REGRESSED);
    assert_judged("", 1, (ProfDiffRule){.limit = 0.05, .patterns = (char *[]){"a*", "b", NULL}}, 5,
                  0.01, 1.2, PROF_VERDICT_REGRESSED);
    assert_judged("", 1, (ProfDiffRule){.limit = 0.05, .min_time = 1.5e7}, 5, 0.01, 1.2,
                  PROF_VERDICT_REGRESSED);
}

static void test_a_disturbed_run_hides_no_regression(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(ProfDiff) diff = prof_diff_new(five_percent);
    for (ProfSide side = 0; side < PROF_SIDES; side++) {
        add_runs(diff, side, random, 5, 0.01, side == PROF_SIDE_NEW ? 1.2 : 1);
        add_runs(diff, side, random, 1, 0.01, 3);
    }
    g_autoptr(GPtrArray) changes = prof_diff_judge(diff, NULL);
    g_assert_cmpint(((ProfChange *)changes->pdata[0])->verdict, ==, PROF_VERDICT_REGRESSED);
    g_assert_cmpfloat_with_epsilon(prof_change_in(changes->pdata[0], PROF_FIGURE_MEAN), 0.2, 0.04);
}

static void test_noise_follows_students_table(void)
{
    static const double table[][2] = {{2, 6.965}, {3, 4.541}, {8, 2.896}, {9, 2.821}, {30, 2.457}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        ProfNoise noise = prof_noise_for(1);
        guint runs = (guint)table[i][0] + 1;
        ProfRunStats base = {.runs = runs, .mean = 1, .squares = table[i][0] * 1e-4},
                     new = {.runs = 1, .mean = 5};
        double error = 0.01 * sqrt(1.0 / runs + 1);
        g_assert_cmpfloat_with_epsilon(log1p(prof_noise_between(&noise, &base, &new)) / error,
                                       table[i][1], 0.001);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/diff/the-gate-catches-one-slower-zone-and-passes-unchanged-pairs",
             test_the_gate_catches_one_slower_zone_and_passes_unchanged_pairs);
    test_add("/diff/only-repeats-tell-drift-from-a-regression",
             test_only_repeats_tell_drift_from_a_regression);
    test_add("/diff/the-rule-picks-the-figure-the-limit-and-the-series",
             test_the_rule_picks_the_figure_the_limit_and_the_series);
    test_add("/diff/noise-follows-students-table", test_noise_follows_students_table);
    test_add("/diff/a-disturbed-run-hides-no-regression", test_a_disturbed_run_hides_no_regression);
    return g_test_run();
}
