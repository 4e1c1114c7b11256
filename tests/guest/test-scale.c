#include "support/inspect.h"
#include "support/program.h"
#include "support/work.h"

#include <glib/gstdio.h>
#include <prof.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NAMES 3000000
#define THREADS 3000
#define WEEK (7 * 24 * 3600)

SCENARIO(millions_of_names)
{
    record_names(NAMES);
    record_names(10);
}

static void test_millions_of_names_stay_under_the_cap(void)
{
    g_autoptr(Program) program = program_start("millions_of_names", "PROF_KEEP=1 PROF_MEMORY=16M");
    program_finish_quietly(program);
    g_autofree char *path = program_dup_segment_path(program);
    GStatBuf status;
    g_assert_no_errno(g_stat(path, &status));
    g_assert_cmpint(status.st_size, ==, 16 << 20);
    g_autoptr(ProfSnapshot) snapshot = program_read(program);
    g_assert_cmpuint(count_calls(snapshot->tracks, NULL) + count_losses(snapshot, PROF_LOSS_MEMORY),
                     ==, NAMES + 10);
    g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_STRAY_END), ==, 0);
    g_assert_cmpuint(count_calls(snapshot->tracks, "zone 9"), ==, 2);
}

static void *work_under_own_name(void *number)
{
    g_autofree char *name = g_strdup_printf("worker %d", GPOINTER_TO_INT(number));
    prof_thread_name(name);
    for (int i = 0; i < 300; i++) {
        PROF_SCOPE("job");
    }
    return NULL;
}

SCENARIO(names_every_thread)
{
    for (int i = 0; i < THREADS; i++)
        run_thread(work_under_own_name, GINT_TO_POINTER(i));
}

static void test_threads_that_find_no_room_are_counted(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("names_every_thread", "PROF_MEMORY=256K");
    g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_MEMORY), >, 0);
    g_assert_cmpuint(count_calls(snapshot->tracks, "job") +
                         count_losses(snapshot, PROF_LOSS_MEMORY),
                     ==, 300 * THREADS);
}

static void *leave_a_zone_open(void *ids)
{
    prof_thread_name("earlier");
    *(pthread_t *)ids = pthread_self();
    PROF_BEGIN("job");
    return NULL;
}

static void *end_anothers_zones(void *ids)
{
    prof_thread_name("later");
    *(pthread_t *)ids = pthread_self();
    PROF_END("job");
    PROF_END("main's");
    PROF_SCOPE("own");
    return NULL;
}

SCENARIO(wrong_threads)
{
    PROF_SCOPE("main's");
    pthread_t earlier, later;
    run_thread(leave_a_zone_open, &earlier);
    run_thread(end_anothers_zones, &later);
    g_assert_true(pthread_equal(earlier, later));
}

static void test_an_end_reaches_no_other_thread_even_with_its_id(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("wrong_threads", NULL);
    assert_outline(snapshot->tracks, "main(main's:1) earlier(job:1) later(own:1)");
    assert_losses(snapshot,
                  "1 zone left open: job; 1 end without begin: job; 1 end without begin: main's");
}

SCENARIO(odd_texts)
{
    g_autofree char *huge = g_strnfill(64 << 20, 'x');
    const char *const texts[] = {NULL, "", "\xFF\xC3", huge};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        ProfStats stats;
        prof_thread_name(texts[i]);
        prof_begin(texts[i]);
        prof_note(texts[i]);
        prof_describe(texts[i], texts[i]);
        prof_record(texts[i], 0);
        prof_counter(texts[i], 0);
        prof_span_end(prof_span_begin(texts[i]));
        prof_end(texts[i]);
        g_assert_cmpint(prof_instrument_remove(texts[i]), <, 0);
        g_assert_cmpint(prof_query(texts[i], texts[i], &stats, sizeof stats), <, 0);
    }
}

static void test_every_call_takes_any_text(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("odd_texts", "PROF_CSV=exit.csv PROF_MEMORY=256K");
    assert_outline(snapshot->tracks, "(unnamed)((unnamed):2((unnamed):4) (unnamed):2) "
                                     "\\xFF\\xC3(\\xFF\\xC3:1(\\xFF\\xC3:2) \\xFF\\xC3:1) "
                                     "(other)((other):1((other):2) (other):1)");
    g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_LONG_NAME), ==, 6);
    g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_LONG_TEXT), ==, 2);
    g_autoptr(GPtrArray) rows = csv_read("exit.csv");
    g_assert_cmpuint(csv_sum_of_counts(rows, "span"), ==, 8);
}

static time_t seconds_skipped;
static bool is_frozen;

/* libprof finds this one in place of the C library's. */
int clock_gettime(clockid_t clock, struct timespec *now)
{
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    now->tv_sec += seconds_skipped;
    if (is_frozen)
        *now = (struct timespec){.tv_sec = 1};
    return result;
}

SCENARIO(weeks)
{
    PROF_BEGIN("all");
    for (int i = 0; i < 10; i++) {
        PROF_SCOPE("long");
        seconds_skipped += (i % 2 ? 6 : 4) * WEEK;
    }
    PROF_BEGIN("backwards");
    seconds_skipped -= WEEK;
    PROF_END("backwards");
    seconds_skipped += WEEK;
}

static void test_a_zone_can_last_weeks_but_not_run_backwards(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("weeks", "PROF_CLOCK=monotonic");
    assert_outline(snapshot->tracks, "main(all:0+(long:10))");
    assert_losses(snapshot, "1 value out of range: backwards");
    const double week = WEEK * 1e9;
    const ProfFigures *figures = node_at(snapshot->tracks, "main/all/long")->figures;
    g_assert_cmpfloat_with_epsilon((double)node_at(snapshot->tracks, "main/all")->time / week, 50,
                                   1e-3);
    g_assert_cmpfloat_with_epsilon((double)prof_figures_mean(figures) / week, 5, 1e-3);
    g_assert_cmpfloat_with_epsilon((double)prof_figures_stddev(figures) / week, 1, 1e-3);
    g_assert_cmpfloat_with_epsilon((double)prof_figures_percentile(figures, 50) / week, 4, 0.08);
}

SCENARIO(no_time)
{
    is_frozen = true;
    for (int i = 0; i < 3; i++) {
        PROF_SCOPE("instant");
        prof_items(1);
    }
}

static void test_zones_of_no_length_give_zeroes_and_no_nan(void)
{
    g_autoptr(Program) program =
        program_start("no_time", "PROF_CLOCK=monotonic PROF_PRINT=1 PROF_CSV=exit.csv");
    g_autofree char *report = program_finish(program);
    assert_contains(report, "0.0%");
    g_assert_null(strstr(report, "nan"));
    g_autoptr(GPtrArray) rows = csv_read("exit.csv");
    assert_cells(rows, "instant",
                 "count=3 total=0 min=0 max=0 mean=0 stddev=0 p99=0 exact=1 histogram=0..0=3");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/scale/millions-of-names-stay-under-the-cap",
             test_millions_of_names_stay_under_the_cap);
    test_add("/scale/threads-that-find-no-room-are-counted",
             test_threads_that_find_no_room_are_counted);
    test_add("/scale/an-end-reaches-no-other-thread-even-with-its-id",
             test_an_end_reaches_no_other_thread_even_with_its_id);
    test_add("/scale/every-call-takes-any-text", test_every_call_takes_any_text);
    test_add("/scale/a-zone-can-last-weeks-but-not-run-backwards",
             test_a_zone_can_last_weeks_but_not_run_backwards);
    test_add("/scale/zones-of-no-length-give-zeroes-and-no-nan",
             test_zones_of_no_length_give_zeroes_and_no_nan);
    return g_test_run();
}
