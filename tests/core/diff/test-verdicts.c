/* Each verdict of a diff, on seeded runs that are described in a line of text. */
#include "core/diff/judge.h"
#include "support/calls.h"
#include "support/inspect.h"

#include <math.h>

#define SEEDS 10
#define RUNS 8

static const ProfDiffRule ten_percent = {.limit = 0.1};

static ProfDiffRule judging(guint figures)
{
    return (ProfDiffRule){.figures = figures, .limit = 0.1};
}

static double jitter(GRand *random, double amount)
{
    return g_rand_double_range(random, 1 - amount, 1 + amount);
}

/* "20x500" is 20 calls of about 500 µs, "open500" is an open call, "cpu20x500" is cpu_time, and
 * "value20x500" is a counter's values. */
static void add_calls(ProfNode *node, const char *text, GRand *random)
{
    ProfFigures *figures = &prof_node_edit_data(node)->figures;
    ProfMetric cpu = {.name = PROF_METRIC_CPU_TIME, .unit = "ns"};
    char *rest;
    guint64 count = g_ascii_strtoull(text + strcspn(text, "0123456789"), &rest, 10);
    if (g_str_has_prefix(text, "open")) {
        figures->open_calls++;
        figures->open += (uint64_t)(1e3 * (double)count * jitter(random, 0.01));
        return;
    }
    double usual = g_ascii_strtod(rest + 1, NULL) * jitter(random, 0.01);
    for (guint64 i = 0; i < count; i++) {
        double amount = usual * jitter(random, 0.05);
        if (node->kind == PROF_KIND_COUNTER)
            prof_node_merge_fields(
                node, &(ProfNodeFields){
                          .figures.count = 1,
                          .values = {.count = 1, .min = amount, .max = amount, .total = amount}});
        else
            add_call(*text == 'c' ? &cpu.figures : figures, (uint64_t)(1e3 * amount),
                     PROF_PRECISION_ZONE);
    }
    if (cpu.figures.count > 0)
        prof_node_merge_metric(node, &cpu);
    prof_figures_clear(&cpu.figures);
}

static void add_process(ProfSnapshot *snapshot, ProfRunState state)
{
    ProfRun *run = g_new0(ProfRun, 1);
    *run = (ProfRun){.next = snapshot->runs, .state = state};
    snapshot->runs = run;
}

/* `run` is such as "a=1x900 a/b=20x40 died". "died" and "exited" each add a process. */
static void add_runs(ProfDiff *diff, ProfSide side, const char *run, int count, GRand *random)
{
    g_auto(GStrv) entries = g_strsplit(run, " ", -1);
    for (int i = 0; i < count; i++) {
        g_autoptr(ProfSnapshot) snapshot = prof_snapshot_new();
        ProfTree *tree = snapshot->tracks;
        for (GStrv entry = entries; *entry; entry++) {
            g_auto(GStrv) names = g_strsplit_set(*entry, "/=", -1);
            if (!names[1]) {
                add_process(snapshot, **names == 'd' ? PROF_RUN_DIED : PROF_RUN_EXITED);
                continue;
            }
            ProfNode *node = prof_tree_child(tree, tree->top, PROF_KIND_THREAD, "main");
            GStrv name = names;
            for (; name[1]; name++)
                node = prof_tree_child(
                    tree, node,
                    g_str_has_prefix(name[1], "value") ? PROF_KIND_COUNTER : PROF_KIND_ZONE, *name);
            add_calls(node, *name, random);
        }
        prof_diff_add_run(diff, side, snapshot);
    }
}

/* Such as "fails: a slower, b/c<c moved". Series that stayed the same are left out, and so are
 * slight changes, which a seed may or may not give. */
static char *describe(ProfDiff *diff)
{
    static const char *const words[PROF_VERDICT_COUNT] = {
        [PROF_VERDICT_REGRESSED] = "slower",  [PROF_VERDICT_OPEN] = "open",
        [PROF_VERDICT_MORE_CALLS] = "more",   [PROF_VERDICT_FELL] = "faster",
        [PROF_VERDICT_FEWER_CALLS] = "fewer", [PROF_VERDICT_MOVED] = "moved",
        [PROF_VERDICT_NEW] = "new",           [PROF_VERDICT_GONE] = "gone"};
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) changes = prof_diff_judge(diff, &error);
    if (!changes)
        return g_strdup(error->message);
    GString *text = g_string_new(prof_diff_fails(diff) ? "fails:" : "passes:");
    for (guint i = 0; i < changes->len; i++) {
        const ProfChange *change = changes->pdata[i];
        gboolean is_slight = fabs(prof_change_in(change, change->figure)) < 0.03;
        ProfVerdict verdict = change->verdict != PROF_VERDICT_FELL || !is_slight ? change->verdict
                              : change->has_moved ? PROF_VERDICT_MOVED
                                                  : PROF_VERDICT_SAME;
        if (words[verdict])
            g_string_append_printf(text, "%s %s%s%s %s", text->str[text->len - 1] == ':' ? "" : ",",
                                   change->path, change->has_moved ? "<" : "",
                                   change->has_moved ? change->old_path : "", words[verdict]);
    }
    if (diff->drift.together)
        g_string_append_printf(text, "; machine, %u beyond", diff->beyond_drift);
    return g_string_free(text, FALSE);
}

/* `expected` is a glob. */
static void assert_diff_of(int runs, ProfDiffRule rule, const char *base, const char *new,
                           const char *expected)
{
    for (guint32 seed = 1; seed <= SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(ProfDiff) diff = prof_diff_new(rule);
        add_runs(diff, PROF_SIDE_BASE, base, runs, random);
        add_runs(diff, PROF_SIDE_NEW, new, runs, random);
        g_autofree char *found = describe(diff);
        if (!g_pattern_match_simple(expected, found))
            g_error("Seed %u, “%s” against “%s”: “%s”, not “%s”", seed, base, new, found, expected);
    }
}

#define assert_diff(...) assert_diff_of(RUNS, __VA_ARGS__)

static void test_fewer_and_larger_calls_pass_only_if_their_total_fell(void)
{
    assert_diff(ten_percent, "w=1000x3", "w=10x30", "passes: w faster");
    assert_diff_of(1, ten_percent, "w=1000x3", "w=10x30", "passes: w faster");
    assert_diff(ten_percent, "f=100x10000", "f=33x30000", "fails: f slower");
    assert_diff(ten_percent, "f=100x100", "f=31x300", "fails: f slower");
    assert_diff(ten_percent, "w=1000x3", "w=10x30 w=open3000", "fails: w slower");
    assert_diff(judging(PROF_FIGURE_BIT(MEAN)), "w=1000x3", "w=10x30", "fails: w slower");
}

static void test_a_total_that_fell_within_the_noise_excuses_nothing(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(ProfDiff) diff = prof_diff_new(ten_percent);
    add_runs(diff, PROF_SIDE_BASE, "w=100x10", 3, random);
    add_runs(diff, PROF_SIDE_NEW, "w=2x100", 1, random);
    add_runs(diff, PROF_SIDE_NEW, "w=9x100", 2, random);
    g_autofree char *found = describe(diff);
    g_assert_cmpstr(found, ==, "fails: w slower");
}

static void test_a_change_in_calls_is_reported_and_can_fail(void)
{
    assert_diff(ten_percent, "s=10x200", "s=30x200", "passes: s more");
    assert_diff(ten_percent, "s=30x200", "s=10x200", "passes: s fewer");
    assert_diff(ten_percent, "w=10x30", "w=1000x3", "passes: w more");
    assert_diff(ten_percent, "w=10x300", "w=20x30", "passes: w faster");
    assert_diff(judging(PROF_FIGURE_BIT(CALLS)), "s=10x200", "s=30x200", "fails: s slower");
    assert_diff(judging(PROF_FIGURE_BIT(MEAN) | PROF_FIGURE_BIT(TOTAL)), "s=10x200 t=10x50",
                "s=30x200 t=5x100", "fails: s slower, t slower");
}

static void test_what_a_run_gains_is_the_change_in_its_total(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(ProfDiff) diff = prof_diff_new(judging(PROF_FIGURE_BIT(MEAN)));
    add_runs(diff, PROF_SIDE_BASE, "w=1000x3", RUNS, random);
    add_runs(diff, PROF_SIDE_NEW, "w=10x30", RUNS, random);
    g_autoptr(GPtrArray) changes = prof_diff_judge(diff, NULL);
    g_assert_cmpfloat_with_epsilon(prof_change_in_a_run(changes->pdata[0]), -2.7e6, 0.05e6);
}

static void test_a_moved_zone_is_matched_by_its_name(void)
{
    assert_diff(ten_percent, "s=10x200", "p=10x610 p/s=10x600", "fails: p/s<s slower, p new");
    assert_diff(ten_percent, "a=1x3000 a/s=10x200", "b=1x3000 b/s=10x200",
                "passes: b/s<a/s moved, b new, a gone");
    assert_diff(ten_percent, "a=1x3000 a/s=10x200", "s=10x600", "fails: s<a/s slower, a gone");
    assert_diff(ten_percent, "a/x/s=9x100 a/y/s=9x900", "b/x/s=9x200 b/y/s=9x900",
                "fails: b/x/s<a/x/s slower, b/y/s<a/y/s moved");
    assert_diff(ten_percent, "x/s=9x100 y/s=9x900", "x/p/s=9x200 y/p/s=9x900",
                "fails: x/p/s<x/s slower, y/p/s<y/s moved");
    assert_diff(ten_percent, "run=9x100", "p/Solver::run=9x200", "fails: p/Solver::run<run slower");
    assert_diff((ProfDiffRule){.limit = 0.1, .patterns = (char *[]){"a/s", NULL}}, "a/s=9x100",
                "b/s=9x200", "fails: b/s<a/s slower");
}

static void test_other_work_of_the_same_name_is_not_a_move(void)
{
    assert_diff(ten_percent, "a=1x900 b=1x900 a/copy=9x10", "a=1x900 b=1x900 b/copy=9x90",
                "passes: b/copy new, a/copy gone");
    assert_diff(ten_percent, "a=1x900 a/copy=9x10", "a=1x900 copy=9x90",
                "passes: copy new, a/copy gone");
    assert_diff(ten_percent, "k=9x9 s=9x10", "k=9x9 a/s=9x90 b/s=9x50",
                "passes: a/s new, b/s new, s gone");
    assert_diff(ten_percent, "k=9x9 A::run=9x10", "k=9x9 p/B::run=9x90",
                "passes: p/B::run new, A::run gone");
}

static void test_runs_that_newly_die_fail(void)
{
    assert_diff(ten_percent, "s=9x9 exited", "s=9x9 died", "fails:");
    assert_diff((ProfDiffRule){.limit = NAN}, "s=9x9 exited", "s=9x9 died", "passes:");
    assert_diff(ten_percent, "s=9x9 died", "s=9x9 exited", "passes:");
    assert_diff(ten_percent, "s=9x9 died", "s=9x9 died", "passes:");
    assert_diff(ten_percent, "s=9x9 exited died", "s=9x9 exited died died", "passes:");
    assert_diff(ten_percent, "s=9x9 exited died", "s=9x9 died died", "fails:");
}

static gboolean fails_with_deaths(int in_base, int in_new)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(ProfDiff) diff = prof_diff_new(ten_percent);
    for (ProfSide side = 0; side < PROF_SIDES; side++) {
        int died = side == PROF_SIDE_BASE ? in_base : in_new;
        add_runs(diff, side, "s=9x9 died", died, random);
        add_runs(diff, side, "s=9x9 exited", RUNS - died, random);
    }
    g_autoptr(GPtrArray) changes = prof_diff_judge(diff, NULL);
    g_assert_nonnull(changes);
    return prof_diff_fails(diff);
}

static void test_a_flaky_base_excuses_only_a_few_more_deaths(void)
{
    g_assert_true(fails_with_deaths(0, 1));
    g_assert_false(fails_with_deaths(1, 3));
    g_assert_true(fails_with_deaths(1, RUNS));
}

static void test_open_calls_are_reported_and_can_fail(void)
{
    const char *base = "s=10x200", *hung = "s=9x200 s=open10000";
    assert_diff(ten_percent, base, hung, "passes: s open");
    assert_diff(judging(PROF_FIGURE_BIT(TOTAL)), base, hung, "passes: s open");
    assert_diff(judging(PROF_FIGURE_BIT(SELF)), base, hung, "fails: s slower");
    assert_diff(judging(PROF_FIGURE_BIT(MAX)), base, hung, "fails: s slower");
    assert_diff(judging(PROF_FIGURE_BIT(OPEN)), base, hung, "fails: s slower");
    assert_diff(judging(PROF_FIGURE_BIT(OPEN)), base, "s=10x200 s=open50", "passes:");
    assert_diff(ten_percent, hung, hung, "passes:");
    assert_diff(ten_percent, "k=9x9 s=1x200", "k=9x9 s=open9000", "passes: s open");
    assert_diff(judging(PROF_FIGURE_BIT(TOTAL)), "k=9x9 s=open9000", "k=9x9 s=1x200", "passes:");
}

static void test_self_max_and_p999_see_what_the_mean_does_not(void)
{
    assert_diff(judging(PROF_FIGURE_BIT(SELF)), "a=10x900 a/b=10x300", "a=10x1200 a/b=10x600",
                "fails: a/b slower");
    const char *steady = "s=2000x100", *spiky = "s=1992x100 s=8x1000";
    for (int runs = 1; runs <= 4; runs += 3) {
        assert_diff_of(runs, judging(PROF_FIGURE_BIT(MEAN) | PROF_FIGURE_BIT(P99)), steady, spiky,
                       "passes:*");
        assert_diff_of(runs, judging(PROF_FIGURE_BIT(P999)), steady, spiky, "fails: s slower");
        assert_diff_of(runs, judging(PROF_FIGURE_BIT(MAX)), steady, spiky, "fails: s slower");
    }
}

static void test_another_metric_is_judged_in_place_of_time(void)
{
    const char *base = "s=9x200 s=cpu9x50 n=value9x-40", *new = "s=9x200 s=cpu9x150 n=value9x-20";
    ProfDiffRule cpu = {.limit = 0.1, .metric = PROF_METRIC_CPU_TIME},
                 counters = {.limit = 0.1, .metric = PROF_METRIC_VALUE};
    assert_diff(ten_percent, base, new, "passes:");
    assert_diff(cpu, base, new, "fails: s slower");
    assert_diff(counters, base, new, "fails: n slower");
    assert_diff(counters, new, base, "passes: n faster");
    assert_diff(cpu, base, "s=9x9", "NEW did not record the metric “cpu_time”. It has: time");
    counters.figures = PROF_FIGURE_BIT(P99);
    assert_diff(counters, base, new, "The metric “value” has no p99");
}

static void test_a_fall_within_the_noise_is_not_faster(void)
{
    guint faster = 0, same = 0;
    for (int usual = 100; usual > 0; usual -= 3) {
        g_autoptr(GRand) random = g_rand_new_with_seed((guint32)usual);
        g_autoptr(ProfDiff) diff = prof_diff_new(ten_percent);
        g_autofree char *new = g_strdup_printf("s=9x%d", usual);
        add_runs(diff, PROF_SIDE_BASE, "s=9x80", 2, random);
        add_runs(diff, PROF_SIDE_BASE, "s=9x140", 1, random);
        add_runs(diff, PROF_SIDE_NEW, new, 3, random);
        g_autoptr(GPtrArray) changes = prof_diff_judge(diff, NULL);
        const ProfChange *change = changes->pdata[0];
        g_assert_cmpint(change->verdict == PROF_VERDICT_FELL, ==,
                        -prof_change_in(change, PROF_FIGURE_MEAN) >
                            prof_change_noise(change, PROF_FIGURE_MEAN));
        faster += change->verdict == PROF_VERDICT_FELL;
        same += change->verdict == PROF_VERDICT_SAME;
    }
    g_assert_true(faster > 5 && same > 5);
    assert_diff_of(1, ten_percent, "s=1x100", "s=1x50", "passes:");
}

static void test_zones_that_move_together_point_to_the_machine(void)
{
    const char *base = "a=9x100 b=9x200 c=9x300 d=9x400 e=9x500";
    assert_diff(ten_percent, base, "a=9x130 b=9x255 c=9x400 d=9x510 e=9x650",
                "fails:*; machine, 0 beyond");
    assert_diff(ten_percent, base, "a=9x130 b=9x255 c=9x900 d=9x510 e=9x650",
                "fails:*; machine, 1 beyond");
    assert_diff(ten_percent, base, "a=9x80 b=9x160 c=9x240 d=9x320 e=9x400",
                "passes:*; machine, 0 beyond");
    assert_diff(ten_percent, base, "a=9x100 b=9x200 c=9x400 d=9x400 e=9x500", "fails: c slower");
    assert_diff(ten_percent, "a=9x400 a/b=9x300 a/b/c=9x200 a/b/c/d=9x100",
                "a=9x700 a/b=9x600 a/b/c=9x500 a/b/c/d=9x400", "fails:* slower");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/verdicts/fewer-and-larger-calls-pass-only-if-their-total-fell",
             test_fewer_and_larger_calls_pass_only_if_their_total_fell);
    test_add("/verdicts/a-total-that-fell-within-the-noise-excuses-nothing",
             test_a_total_that_fell_within_the_noise_excuses_nothing);
    test_add("/verdicts/a-change-in-calls-is-reported-and-can-fail",
             test_a_change_in_calls_is_reported_and_can_fail);
    test_add("/verdicts/what-a-run-gains-is-the-change-in-its-total",
             test_what_a_run_gains_is_the_change_in_its_total);
    test_add("/verdicts/a-moved-zone-is-matched-by-its-name",
             test_a_moved_zone_is_matched_by_its_name);
    test_add("/verdicts/other-work-of-the-same-name-is-not-a-move",
             test_other_work_of_the_same_name_is_not_a_move);
    test_add("/verdicts/runs-that-newly-die-fail", test_runs_that_newly_die_fail);
    test_add("/verdicts/a-flaky-base-excuses-only-a-few-more-deaths",
             test_a_flaky_base_excuses_only_a_few_more_deaths);
    test_add("/verdicts/open-calls-are-reported-and-can-fail",
             test_open_calls_are_reported_and_can_fail);
    test_add("/verdicts/self-max-and-p999-see-what-the-mean-does-not",
             test_self_max_and_p999_see_what_the_mean_does_not);
    test_add("/verdicts/another-metric-is-judged-in-place-of-time",
             test_another_metric_is_judged_in_place_of_time);
    test_add("/verdicts/a-fall-within-the-noise-is-not-faster",
             test_a_fall_within_the_noise_is_not_faster);
    test_add("/verdicts/zones-that-move-together-point-to-the-machine",
             test_zones_that_move_together_point_to_the_machine);
    return g_test_run();
}
