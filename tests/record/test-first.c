/* The first call of a series, and p999: as recorded, merged, and read back from files. */
#include "core/formats/export.h"
#include "core/view/columns.h"
#include "core/view/display-text.h"
#include "support/inspect.h"
#include "support/work.h"

#include <math.h>
#include <prof.h>

static ProfStats query(const char *path, const char *metric)
{
    ProfStats stats;
    g_assert_cmpint(prof_query(path, metric, &stats, sizeof stats), ==, 0);
    return stats;
}

static double first_at_path(const ProfSnapshot *snapshot, const char *path)
{
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    return prof_statistic(node_at(tree, path), PROF_STAT_FIRST);
}

static void step(gulong microseconds)
{
    PROF_SCOPE("step");
    if (microseconds)
        g_usleep(microseconds);
}

/* While a zone has one call, that is also its total. */
SCENARIO(steps_and_resets)
{
    for (int round = 0; round < 3; round++) {
        step(round == 1 ? 0 : 200);
        double only = query("step", NULL).total;
        step(500);
        for (int i = 0; i < 1000; i++)
            step(0);
        g_assert_cmpfloat(query("step", NULL).first, ==, only);
        prof_reset();
    }
    PROF_SCOPE("open");
    g_assert_true(isnan(query("open", NULL).first));
}

static void test_later_calls_leave_it_and_a_reset_starts_anew(void)
{
    static const char *const settings[] = {"", "PROF_CLOCK=monotonic", "PROF_INSTRUMENTS=cpu_time"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        prof_snapshot_free(record("steps_and_resets", settings[i]));
}

static uint64_t read_amount(void *amount)
{
    return *(uint64_t *)amount;
}

SCENARIO(other_metrics)
{
    static uint64_t amount;
    g_assert_cmpint(prof_instrument_add("amount", "B", read_amount, &amount), ==, 0);
    static const uint64_t steps[] = {50, 10, 90};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        PROF_BEGIN("zone");
        amount += steps[i];
        PROF_END("zone");
        prof_record("span", steps[i]);
        prof_record("span", 1);
        prof_counter("level", 7);
        prof_iteration();
        g_assert_cmpfloat(query("span", "iteration_time").first, ==, 51);
    }
    g_assert_cmpfloat(query("zone", "amount").first, ==, 50);
    g_assert_true(isnan(query("level", "value").first) && isnan(query("level", "value").p999));

    ProfStats older = {.p999 = -1, .first = -1};
    g_assert_cmpint(prof_query("span", NULL, &older, offsetof(ProfStats, p999)), ==, 0);
    g_assert_true(older.exact == 1 && older.p999 == -1 && older.first == -1);

    /* This is past the histogram's last row, where the first call is stored. */
    PROF_BEGIN("zone");
    amount += UINT64_C(1) << 57;
    PROF_END("zone");
    ProfStats huge = query("zone", "amount");
    g_assert_true(huge.count == 4 && huge.max == 0x1p57 && huge.first == 50 && huge.exact == 0);
}

static void test_metrics_and_sums_have_one_and_counters_none(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("other_metrics", NULL);
    g_assert_cmpstr(
        prof_statistic_text(node_at(snapshot->tracks, "main/level"), PROF_STAT_FIRST).text, ==, "");
}

static void recurse(int depth)
{
    PROF_SCOPE("recurse");
    g_usleep(10);
    if (depth > 0)
        recurse(depth - 1);
}

/* In each, the call that began first ends last, and so is the longest. */
SCENARIO(overlapping_calls)
{
    ProfSpan outer = prof_span_begin("span");
    g_usleep(10);
    prof_span_end(prof_span_begin("span"));
    prof_span_end(outer);

    static const char fibers[2];
    for (int i = 0; i < 2; i++) {
        prof_fiber_switch(&fibers[i]);
        prof_begin("request");
        g_usleep(10);
    }
    for (int i = 2; i-- > 0;) {
        prof_fiber_switch(&fibers[i]);
        prof_end("request");
    }
    prof_fiber_switch(NULL);
    recurse(3);
}

static void test_of_calls_that_overlap_it_is_the_one_that_began_first(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("overlapping_calls", NULL);
    g_autoptr(ProfTree) by_path = prof_merge_by_path(snapshot, NULL);
    g_autoptr(ProfTree) by_name = prof_merge_by_name(by_path, NULL);
    assert_outline(by_name, "all threads(span:2 request:2 recurse:4)");
    PROF_FOR_EACH_CHILD (node, by_name->top->first_child) {
        g_assert_cmpuint(node->figures->min, <, node->figures->max);
        g_assert_cmpfloat(prof_statistic(node, PROF_STAT_FIRST), ==, node->figures->max);
    }
}

static void *record_second(void *data)
{
    prof_thread_name("worker");
    prof_record("early", 70);
    prof_record("late", 20);
    return data;
}

SCENARIO(two_threads)
{
    prof_thread_name("worker");
    prof_record("early", 40);
    run_thread(record_second, NULL);
    prof_record("early", 10);
    prof_record("late", 30);
    prof_record("late", 5);
    checkpoint();
}

static void assert_firsts_of_two_threads(const ProfSnapshot *snapshot)
{
    g_assert_cmpfloat(first_at_path(snapshot, "worker/early"), ==, 40);
    g_assert_cmpfloat(first_at_path(snapshot, "worker/late"), ==, 20);
}

static void save(const ProfSnapshot *snapshot, const char *path)
{
    g_autoptr(ProfHistory) history = prof_history_new();
    g_assert_true(prof_export_save(&(ProfExport){.snapshot = snapshot, .history = history},
                                   prof_format_for_path(path, NULL, NULL), path, NULL));
}

static void test_threads_merge_by_time_while_live_after_a_kill_and_from_files(void)
{
    g_autoptr(Program) program = program_start("two_threads", NULL);
    program_await_checkpoint(program);
    g_autoptr(ProfSnapshot) live = program_read(program);
    assert_firsts_of_two_threads(live);
    program_kill(program);
    g_autoptr(ProfSnapshot) dead = program_read(program);
    assert_firsts_of_two_threads(dead);
    for (const char *const *path = (const char *[]){"a.csv", "a.prof", NULL}; *path; path++) {
        save(dead, *path);
        g_autoptr(ProfSnapshot) read = prof_load_one(*path, NULL, NULL);
        assert_firsts_of_two_threads(read);
    }
}

SCENARIO(one_span)
{
    prof_record("span", g_ascii_strtoull(g_getenv("NS"), NULL, 10));
}

static void test_processes_merge_by_time_in_any_order_of_files(void)
{
    g_autoptr(ProfSnapshot) earlier = record("one_span", "NS=20");
    g_autoptr(ProfSnapshot) later = record("one_span", "NS=30");
    save(earlier, "earlier.csv");
    save(later, "later.prof");
    gpointer paths[] = {"earlier.csv", "later.prof", "earlier.csv"};
    for (int i = 0; i < 2; i++) {
        g_autoptr(ProfSnapshot) both =
            prof_load_sources(&(GPtrArray){paths + i, 2}, &(ProfLoadOptions){0}, NULL);
        g_assert_cmpfloat(first_at_path(both, "main/span"), ==, 20);
    }
}

SCENARIO(spikes)
{
    for (int count = 1; count <= 10500; count++) {
        prof_record("every thousandth", count % 1000 ? 100 : 30000000);
        prof_record("rarer", count % 1200 ? 100 : 30000000);
        prof_record("warm-up", count == 1 ? 19 * 10499 * 100 : 100);
        if (count % 250 > 0 && count != 999)
            continue;
        ProfStats stats = query("every thousandth", NULL);
        g_assert_cmpfloat_with_epsilon(stats.p999, stats.max, stats.max * 0.0025);
        g_assert_cmpfloat(stats.p99, ==, 100);
    }
    g_assert_cmpfloat(query("rarer", NULL).p999, ==, 100);
}

static void assert_texts(const ProfNode *node, const char *outliers, const char *warm_up)
{
    g_autofree char *line = prof_text_of_outliers(node), *note = prof_text_of_warm_up(node);
    g_assert_cmpstr(line, ==, outliers);
    g_assert_cmpstr(note, ==, warm_up);
}

static void test_a_spike_in_every_thousandth_call_and_a_warm_up_show(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("spikes", NULL);
    assert_texts(node_at(snapshot->tracks, "main/every thousandth"), "First 100 ns · p999 30.0 ms",
                 "");
    assert_texts(node_at(snapshot->tracks, "main/warm-up"),
                 "First 19.9 ms (95.0% of total) · p999 100 ns",
                 "The first is 95.0% of the total. Without it, the mean is 100 ns.");
}

static void test_older_files_do_not_know_it(void)
{
    static const char *const names[] = {"v1.profseg", "v3.profseg", "v1.prof", "v2.csv"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(ProfSnapshot) old =
            prof_load_one(g_test_get_filename(G_TEST_DIST, "formats", names[i], NULL), NULL, NULL);
        guint checked = 0;
        for (const ProfNode *node = old->tracks->top; node; node = prof_node_next(node)) {
            if (node->figures->count == 0 || node->kind == PROF_KIND_COUNTER)
                continue;
            g_assert_cmpstr(prof_column_text(node, PROF_COLUMN_FIRST).text, ==, "?");
            g_assert_false(isnan(prof_column_value(node, PROF_COLUMN_P999)));
            checked++;
        }
        g_assert_cmpuint(checked, >, 0);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/first/later-calls-and-resets", test_later_calls_leave_it_and_a_reset_starts_anew);
    test_add("/first/metrics", test_metrics_and_sums_have_one_and_counters_none);
    test_add("/first/overlaps", test_of_calls_that_overlap_it_is_the_one_that_began_first);
    test_add("/first/threads", test_threads_merge_by_time_while_live_after_a_kill_and_from_files);
    test_add("/first/processes", test_processes_merge_by_time_in_any_order_of_files);
    test_add("/first/spikes", test_a_spike_in_every_thousandth_call_and_a_warm_up_show);
    test_add("/first/older-files", test_older_files_do_not_know_it);
    return g_test_run();
}
