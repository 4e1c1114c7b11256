/* Threads' waits: from a sampler to the history, the timeline and files. The samples are made up.
 */
#include "core/discovery/open-segment.h"
#include "core/formats/export.h"
#include "core/layout/waits-layout.h"
#include "core/live/wait-drain.h"
#include "core/view/wait-text.h"
#include "segment/ticks.h"
#include "snapshot/read/samples-view.h"
#include "support/program.h"

#include <prof.h>

#define MS INT64_C(1000000)
#define MAX_WAITS 8

static struct {
    ProfSamplesHeader header;
    ProfSampleWait waits[MAX_WAITS];
} published;

static ProfSampleBytes find_published(const ProfSegmentView *segment G_GNUC_UNUSED)
{
    return (ProfSampleBytes){.start = &published,
                             .size = sizeof published.header +
                                     published.header.wait_count * sizeof(ProfSampleWait)};
}

/* A run whose ticks are ns from its start. */
typedef struct {
    ProfSegmentView view;
    ProfSnapshot *snapshot;
    ProfHistory *history;
    ProfEventDecoder decoder;
    ProfWaitDrain drain;
    ProfRef root;
    ProfSeries *zone;
} Run;

static void run_free(Run *run)
{
    prof_segment_view_close(&run->view);
    prof_snapshot_free(run->snapshot);
    prof_history_free(run->history);
    g_free(run);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

SCENARIO(one_zone)
{
    PROF_SCOPE("store");
}

static Run *start_run(ProfSampleSource source)
{
    g_autoptr(Program) program = program_start("one_zone", "PROF_KEEP=1");
    program_finish_quietly(program);
    g_autofree char *path = program_dup_segment_path(program);
    Run *run = g_new0(Run, 1);
    g_assert_true(prof_segment_open(&run->view, path, NULL));
    run->snapshot = program_read(program);
    run->history = prof_history_new();
    run->decoder = (ProfEventDecoder){
        .history = run->history, .view = &run->view, .rate = UINT64_C(1) << PROF_RATE_SHIFT};
    const ProfNode *zone = run->snapshot->tracks->top->first_child->first_child;
    run->zone = prof_event_decoder_series(&run->decoder, prof_node_fields(zone).origins->node);
    run->zone->lane->label = "main";
    run->root = run->zone->parent->origin.node;
    published.header = (ProfSamplesHeader){.magic = PROF_SAMPLES_MAGIC,
                                           .version = PROF_SAMPLES_VERSION,
                                           .source = source,
                                           .period = MS};
    memcpy(published.header.run_id, prof_segment_view_header(&run->view)->run_id,
           sizeof published.header.run_id);
    prof_set_samples_finder(find_published);
    return run;
}

static void add_wait(const Run *run, int from_ms, int to_ms, ProfThreadState state)
{
    if (published.header.wait_count == MAX_WAITS)
        memmove(published.waits, published.waits + 1,
                --published.header.wait_count * sizeof(ProfSampleWait));
    published.waits[published.header.wait_count++] = (ProfSampleWait){
        (uint64_t)(from_ms * MS), (uint64_t)((to_ms - from_ms) * MS), run->root, state};
    published.header.waits_ever++;
}

static void publish(Run *run, int now_ms)
{
    prof_history_set_now(run->history, run->history->runs->pdata[0], now_ms * MS);
    prof_wait_drain_read(&run->drain, &run->decoder);
}

/* `expected` is NULL for a call whose waits are not known. */
static void assert_call(ProfHistory *history, int from_ms, int to_ms, const char *expected)
{
    ProfCall call = {.kind = PROF_KIND_ZONE,
                     .series = history->series->pdata[1],
                     .begin = from_ms * MS,
                     .end = to_ms * MS};
    g_autofree char *text = prof_text_of_call_states(history, &call);
    g_assert_cmpstr(text, ==, expected);
}

static void add_three_waits(Run *run)
{
    add_wait(run, 10, 40, PROF_THREAD_BLOCKED);
    publish(run, 45);
    add_wait(run, 40, 45, PROF_THREAD_RUNNABLE);
    add_wait(run, 90, 100, PROF_THREAD_BLOCKED);
    publish(run, 100);
}

static void assert_three_waits(ProfHistory *history)
{
    assert_call(history, 9, 46,
                "30.0 ms blocked · 5.00 ms waiting for a processor · 2.00 ms running");
    assert_call(history, 30, 42, "10.0 ms blocked · 2.00 ms waiting for a processor");
    assert_call(history, 50, 80, "30.0 ms running");
    assert_call(history, 0, 100,
                "55.0 ms running · 40.0 ms blocked · 5.00 ms waiting for a processor");
    assert_call(history, 95, 120, NULL);
}

static void test_a_call_is_split_once_its_waits_have_come(void)
{
    g_autoptr(Run) run = start_run(PROF_SAMPLED_BY_PERF);
    assert_call(run->history, 9, 46, NULL);
    add_three_waits(run);
    assert_three_waits(run->history);
    g_assert_cmpuint(run->history->event_count, ==, 0);
}

static void test_estimates_are_marked_and_say_nothing_of_short_calls(void)
{
    g_autoptr(Run) run = start_run(PROF_SAMPLED_BY_TIMER);
    add_three_waits(run);
    assert_call(run->history, 9, 40, "≈30.0 ms blocked · ≈1.00 ms running");
    assert_call(run->history, 50, 55, NULL);

    /* Looks at 205, 225 and 235 ms found it blocked, one at 245 running, and one at 255 blocked. */
    static const int found[][2] = {{200, 210}, {215, 235}, {230, 240}, {250, 260}};
    for (size_t i = 0; i < G_N_ELEMENTS(found); i++)
        add_wait(run, found[i][0], found[i][1], PROF_THREAD_BLOCKED);
    publish(run, 260);
    assert_call(run->history, 200, 260, "≈50.0 ms blocked · ≈10.0 ms running");
}

static void test_nothing_is_said_where_waits_were_missed(void)
{
    g_autoptr(Run) run = start_run(PROF_SAMPLED_BY_PERF);
    add_three_waits(run);
    for (int i = 0; i <= MAX_WAITS; i++)
        add_wait(run, 200 + 10 * i, 204 + 10 * i, PROF_THREAD_BLOCKED);
    publish(run, 300);
    assert_three_waits(run->history);
    assert_call(run->history, 199, 205, NULL);
    assert_call(run->history, 219, 225, "4.00 ms blocked · 2.00 ms running");

    published.header.lacks_waits = TRUE;
    add_wait(run, 400, 410, PROF_THREAD_BLOCKED);
    publish(run, 500);
    assert_call(run->history, 350, 360, NULL);
}

static void test_nothing_is_said_of_the_time_before_sampling_began(void)
{
    g_autoptr(Run) run = start_run(PROF_SAMPLED_BY_PERF);
    published.header.is_late = TRUE;
    add_three_waits(run);
    assert_call(run->history, 1, 5, NULL);
    assert_call(run->history, 50, 80, "30.0 ms running");
}

static void test_nothing_is_said_of_a_pause(void)
{
    g_autoptr(Run) run = start_run(PROF_SAMPLED_BY_PERF);
    add_three_waits(run);
    prof_wait_drain_note_pause(&run->drain, 150 * MS);
    add_wait(run, 200, 210, PROF_THREAD_BLOCKED);
    publish(run, 300);
    assert_call(run->history, 120, 160, NULL);
    assert_call(run->history, 160, 190, "30.0 ms running");
}

static void test_only_a_sampler_that_has_finished_vouches_for_the_end(void)
{
    g_autoptr(Run) run = start_run(PROF_SAMPLED_BY_PERF);
    add_three_waits(run);
    publish(run, 300);
    g_assert_false(prof_wait_drain_finish(&run->drain, &run->decoder));
    assert_call(run->history, 200, 290, NULL);
    published.header.is_final = TRUE;
    g_assert_true(prof_wait_drain_finish(&run->drain, &run->decoder));
    assert_call(run->history, 200, 290, "90.0 ms running");
}

static void test_the_parts_of_a_wait_are_found_as_one(void)
{
    g_autoptr(Run) run = start_run(PROF_SAMPLED_BY_PERF);
    add_wait(run, 5, 10, PROF_THREAD_RUNNABLE);
    for (int ms = 10; ms < 40; ms += 10)
        add_wait(run, ms, ms + 10, PROF_THREAD_BLOCKED);
    add_wait(run, 41, 50, PROF_THREAD_BLOCKED);
    publish(run, 50);
    ProfInterval wait;
    g_assert_cmpint(prof_waits_find(run->zone->lane, 25 * MS, &wait), ==, PROF_THREAD_BLOCKED);
    g_assert_true(wait.from == 10 * MS && wait.to == 40 * MS);
    g_assert_cmpint(prof_waits_find(run->zone->lane, 40 * MS + 1, &wait), ==, PROF_THREAD_RUNNING);
}

static ProfHistory *save_and_load(const Run *run)
{
    g_assert_true(
        prof_export_save(&(ProfExport){.snapshot = run->snapshot, .history = run->history},
                         prof_format_for_path("x.prof", NULL, NULL), "x.prof", NULL));
    ProfHistory *history = prof_history_new();
    g_autoptr(ProfSnapshot) snapshot =
        prof_load_sources(&(GPtrArray){(gpointer[]){(char *)"x.prof"}, 1},
                          &(ProfLoadOptions){.history = history}, NULL);
    g_assert_nonnull(snapshot);
    return history;
}

static void test_waits_keep_to_the_memory_limit_and_the_discarded_are_unknown(void)
{
    g_autoptr(Run) run = start_run(PROF_SAMPLED_BY_PERF);
    prof_history_set_limit(run->history, 100000);
    for (int ms = 0; ms < 40000; ms += 2) {
        add_wait(run, ms, ms + 1, ms % 4 ? PROF_THREAD_RUNNABLE : PROF_THREAD_BLOCKED);
        publish(run, ms + 2);
    }
    g_assert_cmpuint(run->history->bytes, <=, 100000);
    g_autoptr(ProfHistory) read = save_and_load(run);
    for (int i = 0; i < 2; i++) {
        assert_call(i ? read : run->history, 100, 200, NULL);
        assert_call(i ? read : run->history, 34000, 39000,
                    "2.50 s running · 1.25 s waiting for a processor · 1.25 s blocked");
    }
    g_autoptr(GArray) known = prof_waits_list_known(read, read->lanes->pdata[0]);
    g_assert_cmpuint(known->len, ==, 1);
    g_assert_cmpint(g_array_index(known, ProfInterval, 0).from, >, 30000 * MS);
    g_assert_cmpint(g_array_index(known, ProfInterval, 0).to, ==, 39999 * MS);
}

static void test_files_carry_waits(void)
{
    g_autoptr(Run) run = start_run(PROF_SAMPLED_BY_PERF);
    add_three_waits(run);
    g_autoptr(ProfHistory) read = save_and_load(run);
    assert_three_waits(read);

    g_assert_true(prof_export_save(&(ProfExport){.snapshot = run->snapshot, .history = read},
                                   prof_format_for_path("x.json", NULL, NULL), "x.json", NULL));
    g_autofree char *trace = NULL;
    g_assert_true(g_file_get_contents("x.json", &trace, NULL, NULL));
    assert_contains(trace,
                    "\"ts\":10000.000,\"dur\":30000.000,\"cat\":\"wait\",\"name\":\"blocked\"}");
    assert_contains(
        trace,
        "\"ts\":40000.001,\"dur\":4999.999,\"cat\":\"wait\",\"name\":\"waiting for a processor\"}");
    assert_contains(trace, "\"main, waits\"");
    assert_contains(trace, "\"has_all_waits\":true");
}

static void test_a_column_shows_the_share_of_each_wait(void)
{
    g_autoptr(Run) run = start_run(PROF_SAMPLED_BY_PERF);
    add_three_waits(run);
    g_autoptr(ProfLaneOrder) order = prof_lane_order_new();
    g_autoptr(GArray) bands = prof_timeline_list_bands(run->history, order, PROF_ALL_TIME, NULL);
    g_assert_cmpint(g_array_index(bands, ProfBand, 1).kind, ==, PROF_BAND_WAITS);
    g_autoptr(GArray) boxes =
        prof_waits_lay_out(run->history, run->zone->lane, &(ProfTimeScale){{0, 100 * MS}, 10});
    static const ProfWaitsBox expected[] = {{1, 4, 0, 1}, {4, 5, 0.5F, 0}, {9, 10, 0, 1}};
    g_assert_cmpmem(boxes->data, boxes->len * sizeof *expected, expected, sizeof expected);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/waits/a-call-is-split-once-its-waits-have-come",
             test_a_call_is_split_once_its_waits_have_come);
    test_add("/waits/estimates-are-marked-and-say-nothing-of-short-calls",
             test_estimates_are_marked_and_say_nothing_of_short_calls);
    test_add("/waits/nothing-is-said-where-waits-were-missed",
             test_nothing_is_said_where_waits_were_missed);
    test_add("/waits/nothing-is-said-of-the-time-before-sampling-began",
             test_nothing_is_said_of_the_time_before_sampling_began);
    test_add("/waits/waits-keep-to-the-memory-limit-and-the-discarded-are-unknown",
             test_waits_keep_to_the_memory_limit_and_the_discarded_are_unknown);
    test_add("/waits/files-carry-waits", test_files_carry_waits);
    test_add("/waits/a-column-shows-the-share-of-each-wait",
             test_a_column_shows_the_share_of_each_wait);
    test_add("/waits/nothing-is-said-of-a-pause", test_nothing_is_said_of_a_pause);
    test_add("/waits/only-a-sampler-that-has-finished-vouches-for-the-end",
             test_only_a_sampler_that_has_finished_vouches_for_the_end);
    test_add("/waits/the-parts-of-a-wait-are-found-as-one",
             test_the_parts_of_a_wait_are_found_as_one);
    return g_test_run();
}
