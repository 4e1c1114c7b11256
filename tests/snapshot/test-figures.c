#include "core/base/display-format.h"
#include "snapshot/analysis/merge.h"
#include "support/inspect.h"
#include "support/program.h"

#include <math.h>
#include <prof.h>

#define RANDOM_CALLS 20000
#define RANDOM_SERIES 8

SCENARIO(known)
{
    static const uint64_t textbook[] = {2, 4, 4, 4, 5, 5, 7, 9};
    for (size_t i = 0; i < G_N_ELEMENTS(textbook); i++)
        prof_record("textbook", textbook[i]);
    for (uint64_t i = 1; i <= 1000; i++)
        prof_record("ramp", 1000 * (i * 337 % 1000 + 1));
    for (uint64_t i = 0; i < 300; i++)
        prof_record("year-long", UINT64_C(31536000000000000) + i % 2 * 2);
    prof_record("zero", 0);
    prof_record("negative", (uint64_t)-5);
}

static void test_known_durations_give_known_figures(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("known", "PROF_CSV=out.csv");
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    assert_cells(rows, "textbook",
                 "kind=span count=8 total=40 min=2 max=9 mean=5 stddev=2 trimmed_mean=4.8330 p50=4 "
                 "p90=9 p99=9 exact=1");
    assert_cells(rows, "ramp", "count=1000 min=1000 max=1000000 mean=500500 stddev=288674.99");
    assert_cells(rows, "year-long", "total=9460800000000000300 mean=31536000000000001 stddev=1");
    assert_cells(rows, "zero", "count=1 min=0 max=0 mean=0 stddev=0 p99=0 histogram=0..0=1");
    assert_losses(snapshot, "1 value out of range: negative");

    const ProfFigures *ramp = node_at(snapshot->tracks, "main/ramp")->figures;
    for (unsigned percent = 1; percent <= 100; percent++)
        g_assert_cmpfloat_with_epsilon((double)prof_figures_percentile(ramp, percent),
                                       percent * 10000.0, percent * 10000 * 0.0025);
}

/* Each series spreads over more octaves than the one before. */
static void make_durations(int series, uint64_t *durations)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(series);
    for (int i = 0; i < RANDOM_CALLS; i++)
        durations[i] =
            (uint64_t)exp2(g_rand_double_range(random, 20 - 2.5 * series, 20.1 + 3 * series));
}

SCENARIO(random)
{
    static uint64_t durations[RANDOM_CALLS];
    for (int series = 0; series < RANDOM_SERIES; series++) {
        make_durations(series, durations);
        for (int i = 0; i < RANDOM_CALLS; i++) {
            /* Spread over tracks and paths, so that the figures come from a merge. */
            prof_thread_name(i < RANDOM_CALLS / 3 ? "one" : "two");
            prof_begin(i % 2 ? "odd" : "even");
            prof_record((char[]){(char)('a' + series), 0}, durations[i]);
            prof_end(NULL);
        }
    }
}

static int compare_durations(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void assert_figures_of(const ProfFigures *figures, uint64_t *durations)
{
    qsort(durations, RANDOM_CALLS, sizeof *durations, compare_durations);
    uint64_t total = 0;
    long double squares = 0;
    for (int i = 0; i < RANDOM_CALLS; i++)
        total += durations[i];
    for (int i = 0; i < RANDOM_CALLS; i++)
        squares += powl(durations[i] - (long double)total / RANDOM_CALLS, 2);

    g_assert_false(figures->inexact);
    g_assert_true(figures->total == total);
    g_assert_cmpuint(figures->min, ==, durations[0]);
    g_assert_cmpuint(figures->max, ==, durations[RANDOM_CALLS - 1]);
    g_assert_cmpfloat_with_epsilon(prof_figures_stddev(figures) / sqrtl(squares / RANDOM_CALLS), 1,
                                   1e-12);
    for (unsigned percent = 1; percent <= 100; percent++) {
        uint64_t exact = durations[RANDOM_CALLS / 100 * percent - 1];
        g_assert_cmpfloat(fabs((double)prof_figures_percentile(figures, percent) - (double)exact),
                          <=, 0.0025 * (double)exact);
    }
}

static void test_merged_figures_match_a_plain_calculation(void)
{
    static uint64_t durations[RANDOM_CALLS];
    g_autoptr(ProfSnapshot) snapshot = record("random", NULL);
    g_autoptr(ProfTree) by_path = prof_merge_by_path(snapshot, NULL);
    g_autoptr(ProfTree) by_name = prof_merge_by_name(by_path, NULL);
    for (int series = 0; series < RANDOM_SERIES; series++) {
        g_autofree char *path = g_strdup_printf("all threads/%c", 'a' + series);
        make_durations(series, durations);
        assert_figures_of(node_at(by_name, path)->figures, durations);
    }
}

static void recurse(int depth)
{
    PROF_SCOPE("recursive");
    g_usleep(100);
    if (depth > 1)
        recurse(depth - 1);
}

SCENARIO(recursion)
{
    recurse(5);
}

static void test_a_recursive_total_counts_once_by_name(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("recursion", NULL);
    g_autoptr(ProfTree) by_path = prof_merge_by_path(snapshot, NULL);
    g_autoptr(ProfTree) by_name = prof_merge_by_name(by_path, NULL);
    const ProfNode *named = node_at(by_name, "all threads/recursive");
    g_assert_cmpuint(named->figures->count, ==, 5);
    g_assert_true(named->time == node_at(by_path, "main/recursive")->time);
    g_assert_true(named->self == named->time);
    g_assert_cmpfloat(prof_statistic(named, PROF_STAT_SHARE), ==, 1);
}

static void test_durations_get_three_digits_and_a_unit(void)
{
    g_assert_cmpstr(prof_format_duration(0).text, ==, "0 ns");
    g_assert_cmpstr(prof_format_duration(999).text, ==, "999 ns");
    g_assert_cmpstr(prof_format_duration(52340).text, ==, "52.3 µs");
    g_assert_cmpstr(prof_format_duration(999700).text, ==, "1.00 ms");
    g_assert_cmpstr(prof_format_duration(3.6e12).text, ==, "3600 s");
    g_assert_cmpstr(prof_format_elapsed(3725000000000).text, ==, "1 h 2 min");
}

SCENARIO(open_recursion)
{
    prof_thread_name("main");
    for (int i = 0; i < 3; i++)
        PROF_BEGIN("recursive");
    g_usleep(1000);
}

static void test_a_recursive_open_time_counts_once_by_name(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("open_recursion", NULL);
    g_autoptr(ProfTree) by_path = prof_merge_by_path(snapshot, NULL);
    g_autoptr(ProfTree) by_name = prof_merge_by_name(by_path, NULL),
                        callers = invert_fully(by_path, NULL);
    g_assert_true(node_at(by_name, "all threads/recursive")->figures->open ==
                  node_at(by_path, "main/recursive")->figures->open);
    g_assert_true(node_at(callers, "all threads/recursive/recursive")->figures->open ==
                  node_at(by_path, "main/recursive/recursive")->figures->open);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/figures/known-durations-give-known-figures",
             test_known_durations_give_known_figures);
    test_add("/figures/merged-figures-match-a-plain-calculation",
             test_merged_figures_match_a_plain_calculation);
    test_add("/figures/a-recursive-total-counts-once-by-name",
             test_a_recursive_total_counts_once_by_name);
    test_add("/figures/durations-get-three-digits-and-a-unit",
             test_durations_get_three_digits_and_a_unit);
    test_add("/figures/a-recursive-open-time-counts-once-by-name",
             test_a_recursive_open_time_counts_once_by_name);
    return g_test_run();
}
