/* Counters, spans across threads, items, notes and descriptions. */
#include "core/history/calls.h"
#include "core/live/ring-drain.h"
#include "support/inspect.h"
#include "support/program.h"

#include <float.h>
#include <math.h>
#include <prof.h>
#include <sys/wait.h>
#include <unistd.h>

static gpointer count_elsewhere(gpointer unused)
{
    prof_counter("level", 7);
    prof_counter("level", 9);
    return unused;
}

SCENARIO(counters)
{
    PROF_SCOPE("zone");
    static const double values[] = {2, NAN, 4, 4, INFINITY, 4, 5, -INFINITY, 5};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        prof_counter("level", values[i]);
    g_thread_join(g_thread_new("other", count_elsewhere, NULL));
    prof_counter("only bad", NAN);
    prof_counter("tiny", -1.5e-300);
    for (int i = 0; i < 1000; i++)
        prof_counter("far from zero", 1e15 + i % 2);
    prof_counter("cancels", 1e100);
    prof_counter("cancels", 0.1);
    prof_counter("cancels", -1e100);
    prof_counter("huge", DBL_MAX);
    prof_counter("huge", DBL_MAX);

    ProfStats stats;
    g_assert_cmpint(prof_query("level", "value", &stats, sizeof stats), ==, 0);
    g_assert_true(stats.count == 8 && stats.total == 40 && stats.min == 2 && stats.max == 9);
    g_assert_true(stats.mean == 5 && isnan(stats.p50) && isnan(stats.self));
    g_assert_cmpfloat_with_epsilon(stats.stddev, 2, 1e-12);
    g_assert_cmpint(prof_query("far from zero", "value", &stats, sizeof stats), ==, 0);
    g_assert_cmpfloat_with_epsilon(stats.stddev, 0.5, 1e-4);
}

static void test_counters_are_exact_and_nothing_spoils_them(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("counters", "PROF_CSV=out.csv");
    assert_losses(snapshot, "3 value not finite: level; 1 value not finite: only bad; "
                            "1 value out of range: huge");
    g_autoptr(ProfTree) by_path = prof_merge_by_path(snapshot, NULL);
    g_autoptr(ProfTree) by_name = prof_merge_by_name(by_path, NULL);
    g_assert_cmpfloat(prof_node_fields(node_at(by_name, "all threads/level")).values.last, ==, 9);
    g_assert_true(node_at(by_path, "main")->time == node_at(by_path, "main/zone")->time);

    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    assert_cells(rows, "level",
                 "kind=counter metric=value unit= count=6 total=24 self= min=2 max=5 mean=4 "
                 "trimmed_mean=4.25 p50= histogram= exact=1 path=level track=main");
    assert_cells(rows, "tiny", "total=-1.5e-300 stddev=0");
    assert_cells(rows, "cancels", "total=0.1");
    assert_cells(rows, "far from zero", "mean=1000000000000000.5");
    assert_cells(rows, "huge", "count=1 max=1.7976931348623157e+308");
}

static gpointer end_span(gpointer span)
{
    PROF_SCOPE("serve");
    prof_span_end(*(ProfSpan *)span);
    return NULL;
}

static gpointer begin_span(gpointer span)
{
    PROF_SCOPE("late");
    *(ProfSpan *)span = prof_span_begin("reply");
    return NULL;
}

SCENARIO(spans)
{
    ProfSpan spans[3];
    {
        PROF_SCOPE("loop");
        PROF_SCOPE("accept");
        for (int i = 0; i < 3; i++)
            spans[i] = prof_span_begin("request");
        prof_span_begin("never ends");
    }
    g_usleep(2000);
    g_thread_join(g_thread_new("one", end_span, &spans[1]));
    g_thread_join(g_thread_new("two", end_span, &spans[0]));
    prof_span_end(spans[2]);

    g_thread_join(g_thread_new("three", begin_span, &spans[0]));
    prof_span_end(spans[0]);
    ProfStats stats;
    g_assert_cmpint(prof_query("loop/accept/request", NULL, &stats, sizeof stats), ==, 0);
    g_assert_true(stats.count == 3 && stats.min >= 1990000);

    prof_span_end((ProfSpan){{0}});
    prof_span_end((ProfSpan){{1, UINT32_MAX, 3, 4}});
}

static void test_a_span_is_filed_where_it_began(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("spans", NULL);
    assert_outline(snapshot->tracks, "main(loop:1(accept:1(request:3))) one(serve:1) two(serve:1) "
                                     "three(late:1(reply:1))");
    assert_losses(snapshot, "1 end without begin");
    const ProfNode *accept = node_at(snapshot->tracks, "main/loop/accept");
    g_assert_true(accept->self == accept->figures->total);
}

SCENARIO(items)
{
    prof_items(1);
    for (int i = 0; i < 2; i++) {
        PROF_SCOPE("batch");
        prof_items(30);
        prof_items(20);
        prof_items((uint64_t)-5);
        prof_record("inherits", 500);
        PROF_SCOPE("own");
        prof_items(4);
        prof_record("nearest", 800);
    }
    prof_record("none", 1);
}

static void test_time_per_item_goes_by_the_nearest_items(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("items", "PROF_CSV=out.csv");
    assert_losses(snapshot, "1 no open zone: prof_items; 2 value out of range: batch");
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    g_assert_cmpfloat(prof_statistic(node_at(tree, "main/batch/inherits"), PROF_STAT_PER_ITEM), ==,
                      10);
    g_assert_cmpfloat(prof_statistic(node_at(tree, "main/batch/own/nearest"), PROF_STAT_PER_ITEM),
                      ==, 200);
    g_assert_true(isnan(prof_statistic(node_at(tree, "main/none"), PROF_STAT_PER_ITEM)));
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    assert_cells(rows, "batch", "items=100");
    assert_cells(rows, "inherits", "items=");
}

SCENARIO(notes)
{
    g_autofree char *ascii = g_strnfill(255, 'x'), *too_long = g_strconcat(ascii, "é", NULL);
    const char *const notes[] = {"first", "=slow", NULL, too_long, "twelve bytes"};
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++) {
        PROF_SCOPE("load");
        prof_note(notes[i]);
        if (i == 1) {
            prof_note("one");
            g_usleep(200000);
        }
    }
    prof_counter("level", -2.5);
    prof_note("outside");
}

static void test_a_note_stays_with_its_call(void)
{
    g_autoptr(Program) program = program_start("notes", "PROF_KEEP=1 PROF_CSV=out.csv");
    program_finish_quietly(program);
    g_autoptr(ProfSnapshot) snapshot = program_read(program);
    assert_losses(snapshot, "1 text cut short: load; 1 no open zone: prof_note");
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    assert_series(rows, "zone", "load", "noted_time", "count=4 self=");
    g_assert_cmpstr(g_hash_table_lookup(rows->pdata[1], "description"), ==, "'=slow; one");

    g_autofree char *path = program_dup_segment_path(program);
    g_auto(ProfSegmentView) view;
    g_assert_true(prof_segment_open(&view, path, NULL));
    g_autoptr(ProfHistory) history = prof_history_new();
    g_autoptr(ProfRingDrain) drain =
        prof_ring_drain_new(history, 0, &view, snapshot->runs->started_at);
    prof_ring_drain_finish(drain);
    ProfCall calls[PROF_LATEST_CALLS];
    const ProfNode *load = node_at(snapshot->tracks, "main/load");
    g_assert_cmpuint(prof_calls_get_latest(history, load, PROF_ALL_TIME, calls), ==, 5);
    g_assert_cmpstr(calls[0].note, ==, "twelve bytes");
    g_assert_cmpuint(strlen(calls[1].note), ==, 255);
    g_assert_cmpstr(calls[2].note, ==, "");
    g_assert_cmpstr(calls[3].note, ==, "=slow; one");
    g_assert_cmpfloat(calls[3].amount, ==, (double)load->figures->max);
    prof_calls_get_latest(history, node_at(snapshot->tracks, "main/level"), PROF_ALL_TIME, calls);
    g_assert_cmpfloat(calls[0].amount, ==, -2.5);
}

SCENARIO(renamed_with_a_note)
{
    prof_thread_name("first");
    for (int i = 0; i < 2; i++) {
        PROF_SCOPE("load");
        prof_note(i == 0 ? "moved" : NULL);
        prof_thread_name(i == 0 ? "second" : "first");
    }
}

static void test_a_note_follows_its_thread_to_a_new_name(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("renamed_with_a_note", NULL);
    assert_outline(snapshot->tracks, "first(load:1) second(load:1)");
    g_assert_null(prof_node_metrics(node_at(snapshot->tracks, "first/load")));
    g_assert_cmpstr(prof_node_metrics(node_at(snapshot->tracks, "second/load"))->note, ==, "moved");
}

SCENARIO(descriptions)
{
    prof_describe("early", "first");
    prof_describe("early", "second");
    prof_describe("removed", "text");
    prof_describe("removed", NULL);
    g_autofree char *too_long = g_strnfill(2000, 'x');
    prof_describe("long", too_long);
    pid_t child = fork();
    if (child > 0)
        waitpid(child, NULL, 0);
    prof_record("early", 1);
    prof_record("removed", 1);
    prof_record("long", 1);
    PROF_SCOPE("late");
    prof_describe("late", "afterwards");
    g_assert_cmpint(prof_save_csv(child ? "parent.csv" : "child.csv"), ==, 0);
}

static void test_descriptions_follow_the_name_also_into_a_child(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("descriptions", NULL);
    assert_losses(snapshot, "1 text cut short: long");
    for (int i = 0; i < 2; i++) {
        g_autoptr(GPtrArray) rows = csv_read(i ? "parent.csv" : "child.csv");
        assert_cells(rows, "early", "description=second");
        assert_cells(rows, "removed", "description=");
        assert_cells(rows, "late", "description=afterwards");
        g_assert_cmpuint(strlen(csv_cell(rows, "long", "description")), ==, 1024);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/annotations/counters-are-exact-and-nothing-spoils-them",
             test_counters_are_exact_and_nothing_spoils_them);
    test_add("/annotations/a-span-is-filed-where-it-began", test_a_span_is_filed_where_it_began);
    test_add("/annotations/time-per-item-goes-by-the-nearest-items",
             test_time_per_item_goes_by_the_nearest_items);
    test_add("/annotations/a-note-stays-with-its-call", test_a_note_stays_with_its_call);
    test_add("/annotations/descriptions-follow-the-name-also-into-a-child",
             test_descriptions_follow_the_name_also_into_a_child);
    test_add("/annotations/a-note-follows-its-thread-to-a-new-name",
             test_a_note_follows_its_thread_to_a_new_name);
    return g_test_run();
}
