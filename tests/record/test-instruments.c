#include "segment/ticks.h"
#include "snapshot/analysis/metrics.h"
#include "support/inspect.h"
#include "support/program.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <math.h>
#include <prof.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAGES 200

static uint64_t read_number(void *number)
{
    return *(uint64_t *)number;
}

SCENARIO(own)
{
    uint64_t blocks = 1000;
    PROF_BEGIN("too early");
    g_assert_cmpint(prof_instrument_add("heap", "blocks", read_number, &blocks), ==, 0);
    PROF_END("too early");
    static const uint64_t amounts[] = {1, 10, 20, 30, 1000};
    for (size_t i = 0; i < G_N_ELEMENTS(amounts); i++) {
        PROF_SCOPE("outer");
        blocks += 2;
        prof_begin("inner");
        blocks += amounts[i];
        prof_end(NULL);
    }
    PROF_BEGIN("backwards");
    blocks--;
    PROF_END("backwards");

    PROF_BEGIN("removed meanwhile");
    g_assert_cmpint(prof_instrument_remove("heap"), ==, 0);
    g_assert_cmpint(prof_instrument_remove("heap"), ==, -ENOENT);
    g_assert_cmpint(prof_instrument_add("heap", "B", read_number, &blocks), ==, -EINVAL);
    g_assert_cmpint(prof_instrument_add("heap", "blocks", read_number, &blocks), ==, 0);
    g_assert_cmpint(prof_instrument_add("heap", "blocks", read_number, &blocks), ==, -EEXIST);
    PROF_END("removed meanwhile");
    g_assert_cmpint(prof_instrument_remove("heap"), ==, 0);
    PROF_SCOPE("outer");

    g_assert_cmpint(prof_instrument_add("CPU-Time", NULL, NULL, NULL), ==, 0);
    g_assert_cmpint(prof_instrument_remove("CPU-Time"), ==, 0);
    g_assert_cmpint(prof_instrument_add("bytes", "pages", read_number, &blocks), ==, -EINVAL);
    g_assert_cmpint(prof_instrument_add("time", "ns", read_number, &blocks), ==, -EINVAL);
    g_assert_cmpint(prof_instrument_add("", "ns", read_number, &blocks), ==, -EINVAL);
    g_assert_cmpint(prof_instrument_add(NULL, "ns", read_number, &blocks), ==, -EINVAL);
    g_assert_cmpint(prof_instrument_add("no such", NULL, NULL, NULL), ==, -EINVAL);
}

static void test_an_instrument_of_ones_own_has_exact_figures(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("own", "PROF_CSV=out.csv");
    assert_losses(snapshot, "1 value out of range: backwards");
    g_assert_null(prof_node_metrics(node_at(snapshot->tracks, "main/too early")));
    g_assert_null(prof_node_metrics(node_at(snapshot->tracks, "main/removed meanwhile")));
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    assert_series(rows, "zone", "inner", "heap",
                  "unit=blocks count=5 total=1061 min=1 max=1000 trimmed_mean=20 p50=20 open=");
    assert_series(rows, "zone", "outer", "heap", "count=5 total=1071 self=10");
    assert_series(rows, "zone", "outer", "time", "count=6");
}

static _Thread_local uint64_t joules;

static uint64_t read_joules(void *unused G_GNUC_UNUSED)
{
    return joules;
}

static void recurse(int depth)
{
    PROF_SCOPE("down");
    prof_items(1);
    joules += 10;
    if (depth > 1)
        recurse(depth - 1);
}

static gpointer name_inside_a_zone(gpointer unused)
{
    PROF_SCOPE("job");
    joules += 5;
    prof_thread_name("pool");
    joules += 5;
    return unused;
}

SCENARIO(coverage)
{
    /* Its readings stand in for the CPU column's. */
    PROF_BEGIN("all");
    for (int i = 0; i < 10; i++) {
        if (i == 9)
            prof_instrument_add("cpu_time", "ns", read_joules, NULL);
        PROF_SCOPE("late");
        prof_items(1);
        joules += 10;
    }
    recurse(3);
    for (int i = 0; i < 5; i++)
        g_thread_join(g_thread_new("fresh", name_inside_a_zone, NULL));
}

static void test_figures_that_cover_different_calls_are_not_mixed(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("coverage", NULL);
    g_autoptr(ProfTree) of_time = prof_merge_by_path(snapshot, NULL);
    g_autoptr(ProfTree) by_name = prof_merge_by_name(of_time, NULL);
    g_assert_cmpfloat(prof_statistic(node_at(by_name, "all threads/down"), PROF_STAT_CPU), ==, 30);
    g_assert_cmpfloat(prof_statistic(node_at(of_time, "pool/job"), PROF_STAT_CPU), ==, 50);
    g_assert_true(isnan(prof_statistic(node_at(of_time, "main/all/late"), PROF_STAT_CPU)));

    g_autoptr(ProfTree) tree = prof_metrics_project(of_time, "cpu_time", "ns");
    g_assert_true(node_at(tree, "main/all")->is_partial);
    g_assert_true(node_at(tree, "main/all/late")->is_partial);
    g_assert_true(isnan(prof_statistic(node_at(tree, "main/all/late"), PROF_STAT_PER_ITEM)));
    g_assert_cmpfloat(prof_statistic(node_at(tree, "main/all/down"), PROF_STAT_PER_ITEM), ==, 30);
}

#define MANY 300

static uint64_t read_and_meddle(void *number)
{
    PROF_SCOPE("inside read");
    errno = EIO;
    return *(uint64_t *)number += 2;
}

SCENARIO(many)
{
    static uint64_t numbers[MANY];
    for (int i = 0; i < MANY; i++) {
        g_autofree char *metric = g_strdup_printf("metric %d", i);
        g_assert_cmpint(prof_instrument_add(metric, NULL, read_and_meddle, &numbers[i]), ==, 0);
    }
    errno = EDOM;
    PROF_BEGIN("zone");
    for (int i = 0; i < MANY; i++)
        numbers[i] += (uint64_t)i;
    PROF_END("zone");
    g_assert_cmpint(errno, ==, EDOM);
}

static void test_there_may_be_many_and_what_they_do_is_not_recorded(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("many", NULL);
    assert_outline(snapshot->tracks, "main(zone:1)");
    assert_losses(snapshot, "");
    uint64_t count = 0;
    for (const ProfMetric *each = prof_node_metrics(node_at(snapshot->tracks, "main/zone")); each;
         each = each->next)
        g_assert_cmpuint(each->figures.max, ==, 2 + count++);
    g_assert_cmpuint(count, ==, MANY);
}

static gint is_done;

static uint64_t read_if_alive(void *is_alive)
{
    g_thread_yield();
    g_assert_true(g_atomic_int_get((gint *)is_alive));
    return 0;
}

static gpointer keep_measuring(gpointer unused)
{
    while (!g_atomic_int_get(&is_done)) {
        PROF_SCOPE("busy");
    }
    return unused;
}

SCENARIO(comes_and_goes)
{
    static gint is_alive;
    GThread *thread = g_thread_new("busy", keep_measuring, NULL);
    for (ProfStats stats = {0}; stats.count < 200;) {
        g_atomic_int_set(&is_alive, TRUE);
        g_assert_cmpint(prof_instrument_add("brief", NULL, read_if_alive, &is_alive), ==, 0);
        prof_query("busy", "brief", &stats, sizeof stats);
        g_usleep(1);
        while (prof_instrument_remove("brief") == -EBUSY)
            continue;
        g_atomic_int_set(&is_alive, FALSE);
        g_usleep(1);
    }
    g_atomic_int_set(&is_done, TRUE);
    g_thread_join(thread);
}

static void test_once_removed_it_is_not_read(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("comes_and_goes", NULL);
    assert_losses(snapshot, "");
}

static gpointer touch_pages(gpointer unused)
{
    size_t page = (size_t)getpagesize();
    char *memory = mmap(NULL, PAGES * page, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, PAGES * page, MADV_NOHUGEPAGE);
    PROF_BEGIN("touch");
    for (size_t i = 0; i < PAGES; i++)
        ((volatile char *)memory)[i * page] = 1;
    PROF_END("touch");
    munmap(memory, PAGES * page);
    return unused;
}

static uint64_t cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

SCENARIO(faults_sleeps_and_spins)
{
    touch_pages(NULL);
    g_thread_join(g_thread_new("other", touch_pages, NULL));
    PROF_BEGIN("sleep");
    for (int i = 0; i < 5; i++)
        g_usleep(10000);
    PROF_END("sleep");
    PROF_SCOPE("spin");
    for (uint64_t start = cpu_ns(); cpu_ns() < start + 5000000;)
        continue;
}

static uint64_t amount_at(const ProfSnapshot *snapshot, const char *path, const char *metric)
{
    const ProfFigures *figures = prof_node_metric(node_at(snapshot->tracks, path), metric);
    g_assert_nonnull(figures);
    return (uint64_t)figures->total;
}

/* ASan's shadow memory adds an eighth, and TSan's two pages for each. */
#ifdef __SANITIZE_THREAD__
#define MAX_FAULTS (PAGES * 7 / 2)
#else
#define MAX_FAULTS (PAGES * 3 / 2)
#endif

static void assert_page_count(uint64_t faults)
{
    g_assert_cmpuint(faults, >=, PAGES);
    g_assert_cmpuint(faults, <, MAX_FAULTS);
}

static void test_built_in_instruments_count_the_threads_own(void)
{
    g_autoptr(ProfSnapshot) snapshot =
        record("faults_sleeps_and_spins", "PROF_INSTRUMENTS=CPU_time,page-faults,context_switches");
    assert_losses(snapshot, "");
    assert_page_count(amount_at(snapshot, "main/touch", "page_faults"));
    assert_page_count(amount_at(snapshot, "other/touch", "page_faults"));
    g_assert_cmpuint(amount_at(snapshot, "main/sleep", "context_switches"), >=, 5);
    g_assert_cmpuint(amount_at(snapshot, "main/spin", "cpu_time"), >=, 5000000);
    g_assert_true(amount_at(snapshot, "main/sleep", "cpu_time") <
                  node_at(snapshot->tracks, "main/sleep")->figures->total / 2);
}

SCENARIO(short_zones)
{
    prof_thread_name("main");
    for (int i = 0; i < 1000; i++) {
        PROF_SCOPE("short");
    }
}

static void test_cpu_time_leaves_out_its_own_readings(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("short_zones", "PROF_INSTRUMENTS=cpu_time");
    const ProfNode *zone = node_at(snapshot->tracks, "main/short");
    const ProfFigures *cpu = prof_node_metric(zone, PROF_METRIC_CPU_TIME);
    g_assert_cmpuint(cpu->count, ==, 1000);
    g_assert_true(cpu->total > 0 && cpu->total <= zone->figures->total &&
                  cpu->max <= zone->figures->max);
}

/* Empty zones come between, so that some readings are estimates. */
SCENARIO(brief_sleeps)
{
    prof_thread_name("main");
    prctl(PR_SET_TIMERSLACK, 1);
    uint64_t before = prof_read_clock(CLOCK_THREAD_CPUTIME_ID);
    for (int i = 0; i < 2000; i++) {
        PROF_SCOPE("step");
        prof_nap(50000);
        PROF_SCOPE("empty");
    }
    prof_record("truly", prof_read_clock(CLOCK_THREAD_CPUTIME_ID) - before);
}

static void test_cpu_time_leaves_out_brief_sleeps(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("brief_sleeps", "PROF_INSTRUMENTS=cpu_time");
    assert_losses(snapshot, "");
    uint64_t truth = (uint64_t)node_at(snapshot->tracks, "main/truly")->figures->total;
    g_assert_cmpuint(amount_at(snapshot, "main/step", "cpu_time"), <=, truth + truth / 2);
    g_assert_cmpuint(amount_at(snapshot, "main/step", "cpu_time"), >, truth / 10);
}

static gboolean kernel_counts(uint32_t type, uint64_t config)
{
    struct perf_event_attr attributes = {
        .type = type, .size = sizeof attributes, .config = config, .exclude_kernel = 1};
    int fd = (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0);
    return fd >= 0 && close(fd) == 0;
}

static void test_a_perf_event_is_counted_or_else_reported_once(void)
{
    static const struct {
        const char *metric;
        uint32_t type;
        uint64_t config;
    } events[] = {{"minor_faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN},
                  {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
                  {"nonsense", PERF_TYPE_SOFTWARE, UINT64_MAX}};
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++) {
        const char *metric = events[i].metric;
        g_autofree char *settings =
            g_strdup_printf("PROF_KEEP=1 PROF_INSTRUMENTS=%s,%s", metric, metric);
        g_autoptr(Program) program = program_start("faults_sleeps_and_spins", settings);
        g_autofree char *said = program_finish(program);
        g_autoptr(ProfSnapshot) snapshot = program_read(program);
        if (!kernel_counts(events[i].type, events[i].config)) {
            g_test_message("This machine does not count %s", metric);
            assert_contains(said, metric);
            g_assert_true(strchr(said, '\n') == said + strlen(said) - 1);
            g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_NO_INSTRUMENT), ==, 1);
            g_assert_null(prof_node_metrics(node_at(snapshot->tracks, "main/touch")));
        } else if (events[i].type == PERF_TYPE_SOFTWARE) {
            assert_page_count(amount_at(snapshot, "main/touch", metric));
            assert_page_count(amount_at(snapshot, "other/touch", metric));
        } else if (count_losses(snapshot, PROF_LOSS_NO_READING) == 0) {
            g_assert_cmpuint(amount_at(snapshot, "main/touch", metric), >=, PAGES);
        }
    }
}

static int count_descriptors(void)
{
    int count = 0;
    for (int fd = 0; fd < 64; fd++)
        count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

SCENARIO(descriptors)
{
    int at_first = count_descriptors(),
        added = prof_instrument_add("minor_faults", NULL, NULL, NULL);
    g_assert_cmpint(added == 0, ==,
                    kernel_counts(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN));
    for (int i = 0; i < 100; i++)
        g_thread_join(g_thread_new("brief", touch_pages, NULL));
    g_assert_cmpint(count_descriptors(), ==, at_first);

    /* As a daemon does: its pipe now has the number that was ours. */
    int ends[2];
    char byte = 'x';
    PROF_BEGIN("across");
    closefrom(3);
    g_assert_true(pipe2(ends, O_NONBLOCK) == 0 && write(ends[1], &byte, 1) == 1);
    PROF_END("across");
    g_assert_cmpint(read(ends[0], &byte, 1), ==, 1);
    touch_pages(NULL);

    int status = -1, without_ours = count_descriptors() - (added == 0);
    pid_t child = fork();
    if (child == 0) {
        g_assert_cmpint(count_descriptors(), ==, without_ours);
        touch_pages(NULL);
        ProfStats stats;
        prof_query("touch", "minor_faults", &stats, sizeof stats);
        if (added == 0)
            assert_page_count((uint64_t)stats.total);
        exit(EXIT_SUCCESS);
    }
    waitpid(child, &status, 0);
    g_assert_cmpint(status, ==, 0);
}

static void test_perf_events_leak_no_descriptor_and_touch_none_of_the_hosts(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("descriptors", NULL);
    g_assert_null(prof_node_metrics(node_at(snapshot->tracks, "main/across")));
    gboolean is_counted = kernel_counts(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN);
    assert_losses(snapshot, is_counted ? "1 instrument not read: minor_faults" : "");
    if (is_counted)
        assert_page_count(amount_at(snapshot, "main/touch", "minor_faults"));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/instruments/an-instrument-of-ones-own-has-exact-figures",
             test_an_instrument_of_ones_own_has_exact_figures);
    test_add("/instruments/there-may-be-many-and-what-they-do-is-not-recorded",
             test_there_may_be_many_and_what_they_do_is_not_recorded);
    test_add("/instruments/once-removed-it-is-not-read", test_once_removed_it_is_not_read);
    test_add("/instruments/built-in-instruments-count-the-threads-own",
             test_built_in_instruments_count_the_threads_own);
    test_add("/instruments/a-perf-event-is-counted-or-else-reported-once",
             test_a_perf_event_is_counted_or_else_reported_once);
    test_add("/instruments/perf-events-leak-no-descriptor-and-touch-none-of-the-hosts",
             test_perf_events_leak_no_descriptor_and_touch_none_of_the_hosts);
    test_add("/instruments/figures-that-cover-different-calls-are-not-mixed",
             test_figures_that_cover_different_calls_are_not_mixed);
    test_add("/instruments/cpu-time-leaves-out-brief-sleeps",
             test_cpu_time_leaves_out_brief_sleeps);
    test_add("/instruments/cpu-time-leaves-out-its-own-readings",
             test_cpu_time_leaves_out_its_own_readings);
    return g_test_run();
}
