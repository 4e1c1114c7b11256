#include "support/inspect.h"
#include "support/program.h"

#include <prof.h>

static uint64_t ticking;

static uint64_t read_ticking(void *unused G_GNUC_UNUSED)
{
    return ticking;
}

SCENARIO(everything_then_reset)
{
    prof_describe("span", "stays");
    prof_instrument_add("ticks", NULL, read_ticking, NULL);
    PROF_BEGIN("across");
    ProfSpan span = prof_span_begin("span across");
    for (int i = 0; i < 300; i++) {
        PROF_SCOPE("gone");
        prof_items(5);
        prof_note("old");
        ticking++;
    }
    prof_items(1);
    prof_record("span", 1000000);
    prof_counter("level", 1e9);
    prof_iteration();
    PROF_END("stray");
    g_usleep(20000);

    gint64 before = g_get_monotonic_time();
    prof_reset();
    prof_record("span", 40);
    prof_counter("level", 2);
    ticking += 7;
    prof_span_end(span);
    PROF_END("across");
    prof_iteration();
    g_assert_cmpint(prof_save_csv("out.csv"), ==, 0);

    double most = (double)(g_get_monotonic_time() - before + 1) * 1010;
    static const char *const paths[] = {"across", "across/span across", "(iteration)"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        ProfStats stats;
        g_assert_cmpint(prof_query(paths[i], NULL, &stats, sizeof stats), ==, 0);
        g_assert_cmpfloat(stats.total, <=, most);
    }
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    g_assert_cmpfloat(g_ascii_strtod(csv_cell(rows, "span", "elapsed"), NULL), <=, most);
}

static void test_figures_and_losses_restart_and_what_is_open_is_timed_from_it(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("everything_then_reset", NULL);
    assert_outline(snapshot->tracks, "main(across:1(span:1 span across:1) level:1 (iteration):1)");
    assert_losses(snapshot, "");
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    assert_cells(rows, "span", "total=40 max=40 stddev=0 histogram=40..40=1 description=stays");
    assert_series(rows, "span", "span", "iteration_time", "count=1 total=40 histogram=40..40=1");
    assert_series(rows, "zone", "across", "ticks", "count=1 total=7");
    assert_cells(rows, "across", "items=");
    assert_cells(rows, "level", "count=1 total=2 max=2");
}

static GAsyncQueue *to_worker, *from_worker;

static void meet(GAsyncQueue *tell, GAsyncQueue *await)
{
    g_async_queue_push(tell, tell);
    g_async_queue_pop(await);
}

static gpointer wait_in_a_zone(gpointer unused)
{
    PROF_SCOPE("waiting");
    for (int i = 0; i < 5; i++) {
        PROF_SCOPE("quick");
    }
    meet(from_worker, to_worker);
    PROF_SCOPE("quick");
    return unused;
}

SCENARIO(resets_past_a_sleeper)
{
    to_worker = g_async_queue_new();
    from_worker = g_async_queue_new();
    prof_instrument_add("ticks", NULL, read_ticking, NULL);
    GThread *thread = g_thread_new("worker", wait_in_a_zone, NULL);
    g_async_queue_pop(from_worker);
    g_usleep(20000);
    prof_reset();
    checkpoint();
    g_async_queue_push(to_worker, to_worker);
    g_thread_join(thread);
    checkpoint();
}

static void test_a_thread_that_has_not_noticed_shows_only_its_open_zones(void)
{
    g_autoptr(Program) program = program_start("resets_past_a_sleeper", NULL);
    program_await_checkpoint(program);
    g_autoptr(ProfSnapshot) asleep = program_read(program);
    assert_outline(asleep->tracks, "worker(waiting:0+)");
    g_assert_true(node_at(asleep->tracks, "worker/waiting")->figures->open ==
                  asleep->runs->elapsed);

    program_continue(program);
    program_await_checkpoint(program);
    g_autoptr(ProfSnapshot) after = program_read(program);
    assert_outline(after->tracks, "worker(waiting:1(quick:1))");
    const ProfNode *waiting = node_at(after->tracks, "worker/waiting");
    g_assert_true(waiting->figures->total <= after->runs->elapsed);
    g_assert_null(prof_node_metric(waiting, "ticks"));
    g_assert_cmpuint(prof_bucket_list_sum(waiting->first_child->figures->buckets), ==, 1);
    program_kill(program);
}

static gint is_done;

static gpointer record_without_rest(gpointer unused)
{
    while (!g_atomic_int_get(&is_done)) {
        PROF_SCOPE("outer");
        PROF_SCOPE("inner");
        prof_record("span", 100);
    }
    return unused;
}

SCENARIO(resets_under_load)
{
    GThread *threads[] = {g_thread_new("busy", record_without_rest, NULL),
                          g_thread_new("busy", record_without_rest, NULL)};
    for (int seen = 0; seen < 300;) {
        prof_reset();
        prof_iteration();
        g_usleep(20);
        ProfStats stats;
        if (prof_query("outer/inner/span", NULL, &stats, sizeof stats) == 0 && stats.exact) {
            g_assert_cmpfloat(stats.total, ==, 100.0 * (double)stats.count);
            g_assert_cmpfloat(stats.stddev, ==, 0);
            seen++;
        }
    }
    prof_reset();
    for (ProfStats stats = {0}; stats.count < 1000;)
        prof_query("outer", NULL, &stats, sizeof stats);
    g_atomic_int_set(&is_done, TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        g_thread_join(threads[i]);
}

static void test_it_is_safe_while_others_record(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("resets_under_load", NULL);
    assert_losses(snapshot, "");
    uint64_t outer = count_calls(snapshot->tracks, "outer");
    g_assert_cmpuint(outer - count_calls(snapshot->tracks, "span"), <=, 2);
    for (const ProfNode *node = snapshot->tracks->top; node; node = prof_node_next(node)) {
        g_assert_cmpuint(prof_bucket_list_sum(node->figures->buckets), ==, node->figures->count);
        g_assert_false(node->figures->inexact);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/reset/figures-and-losses-restart-and-what-is-open-is-timed-from-it",
             test_figures_and_losses_restart_and_what_is_open_is_timed_from_it);
    test_add("/reset/a-thread-that-has-not-noticed-shows-only-its-open-zones",
             test_a_thread_that_has_not_noticed_shows_only_its_open_zones);
    test_add("/reset/it-is-safe-while-others-record", test_it_is_safe_while_others_record);
    return g_test_run();
}
