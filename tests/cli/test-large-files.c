/* A file that is too large to open again is saved whole, with a warning, and the recording stays.
 */
#include "core/base/out-of-memory.h"
#include "core/formats/export.h"
#include "support/cli.h"
#include "support/inspect.h"
#include "support/work.h"

#include <glib/gstdio.h>
#include <prof.h>

#define TOO_LARGE "is complete, but libprof cannot open it again"

SCENARIO(long_paths)
{
    record_long_paths(LONG_PATHS_PAST_CSV_LIMIT);
    if (g_getenv("SAVE_AS"))
        g_assert_cmpint(prof_save_csv(g_getenv("SAVE_AS")), ==, 0);
}

static void test_the_program_warns_at_exit_and_keeps_its_segment(void)
{
    g_autoptr(Program) program = program_start("long_paths", "PROF_CSV=large.csv");
    program_finish_with_one_line(program, "large.csv " TOO_LARGE
                                          ": it has more than 256 MiB. The figures are kept");
    assert_refused("report large.csv", 2, "it is larger than 256 MiB");
    g_autoptr(ProfSnapshot) kept = program_read(program);
    g_autoptr(GMappedFile) file = g_mapped_file_new("large.csv", FALSE, NULL);
    const char *text = g_mapped_file_get_contents(file),
               *end = text + g_mapped_file_get_length(file);
    guint lines = 0;
    for (; (text = memchr(text, '\n', (size_t)(end - text))); text++)
        lines++;
    g_assert_cmpuint(lines, ==, 1 + count_calls(kept->tracks, NULL));
}

static void test_prof_save_csv_warns_and_succeeds(void)
{
    g_autoptr(Program) program = program_start("long_paths", "SAVE_AS=/dev/null");
    program_finish_with_one_line(program, TOO_LARGE);
}

static void test_run_warns_and_keeps_the_recording(void)
{
    g_auto(Result) result = cli("run -o large.csv -o small.prof -- \"$0\" --scenario long_paths");
    g_assert_cmpint(result.status, ==, 0);
    assert_contains(result.errors, "“large.csv” " TOO_LARGE
                                   ": it is larger than 256 MiB. A .prof file holds more.");
    g_assert_null(strstr(result.errors, "“small.prof”"));
    assert_contains(result.errors, "The recording is kept");
    g_auto(Result) again = cli("report segments/run-*/*.profseg -o again.prof");
    g_assert_cmpstr(again.errors, ==, "");

    g_auto(Result) printed = cli("report small.prof -f csv >/dev/null");
    g_assert_cmpint(printed.status, ==, 0);
    assert_contains(printed.errors, TOO_LARGE);
}

static ProfNode *add_zone(ProfNode *parent, const char *name)
{
    ProfNode *zone = prof_tree_append(prof_node_tree(parent), parent, PROF_KIND_ZONE, name);
    g_assert_true(prof_node_merge_fields(zone, &(ProfNodeFields){.figures = {.count = 1}}));
    return zone;
}

/* With one run and one thread, and `amount` of what that kind of limit counts. */
static ProfSnapshot *make_snapshot(ProfExcessKind kind, int amount)
{
    ProfSnapshot *snapshot = prof_snapshot_new();
    ProfRun *run = snapshot->runs = g_new0(ProfRun, 1);
    ProfNode *track =
        prof_tree_append(snapshot->tracks, snapshot->tracks->top, PROF_KIND_THREAD, "main");
    g_assert_true(prof_node_set_track(track, (ProfTrackInfo){run, "main", 1}));
    g_autofree char *first = g_strnfill(kind == PROF_EXCESS_NAME ? (gsize)amount : 1, 'z');
    ProfNode *zone = add_zone(track, first);
    for (int i = 0; i < amount; i++) {
        char name[16];
        g_snprintf(name, sizeof name, "n%d", i);
        if (kind == PROF_EXCESS_PATHS && i >= 2)
            add_zone(track, name);
        else if (kind == PROF_EXCESS_DEPTH && i >= 1)
            zone = add_zone(zone, name);
        else if (kind == PROF_EXCESS_METRICS)
            prof_node_merge_metric(
                zone, &(ProfMetric){.name = name, .unit = "B", .figures = {.count = 1}});
        else if (kind == PROF_EXCESS_LOSSES)
            prof_run_add_loss(run, PROF_LOSS_MEMORY, name, 1);
        else if (kind == PROF_EXCESS_RUNS && i >= 1) {
            run = run->next = g_new0(ProfRun, 1);
            g_strlcpy(run->id, name, sizeof run->id);
            prof_run_add_loss(run, PROF_LOSS_MEMORY, NULL, 1);
        }
    }
    return snapshot;
}

static ProfExcess save(const ProfSnapshot *snapshot, const char *format, const char *path)
{
    g_autoptr(ProfHistory) history = prof_history_new();
    ProfExport content = {.snapshot = snapshot, .history = history};
    g_assert_true(prof_export_save(&content, prof_format_by_name(format, NULL), path, NULL));
    return content.excess;
}

static void test_the_warning_begins_where_the_readers_stop(void)
{
    static const struct {
        const char *format;
        ProfExcess excess;
    } cases[] = {
        {"csv", {PROF_EXCESS_METRICS, PROF_MAX_METRICS}},
        {"prof", {PROF_EXCESS_METRICS, PROF_MAX_METRICS}},
        {"csv", {PROF_EXCESS_LOSSES, PROF_MAX_LOSSES}},
        {"prof", {PROF_EXCESS_LOSSES, PROF_MAX_LOSSES}},
        {"csv", {PROF_EXCESS_RUNS, PROF_MAX_RUNS}},
        {"prof", {PROF_EXCESS_RUNS, PROF_MAX_RUNS}},
        {"csv", {PROF_EXCESS_DEPTH, PROF_MAX_DEPTH + 1}},
        {"csv", {PROF_EXCESS_NAME, PROF_TEXT_SIZE - 1}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        for (int past = 0; past <= 1; past++) {
            ProfExcess limit = cases[i].excess;
            g_test_message("%s with %d %s", cases[i].format, limit.limit + past,
                           prof_excess_unit(limit.kind));
            g_autoptr(ProfSnapshot) snapshot = make_snapshot(limit.kind, limit.limit + past);
            g_assert_cmpint(save(snapshot, cases[i].format, "file").kind, ==,
                            past ? limit.kind : PROF_EXCESS_NONE);
            g_autoptr(ProfSnapshot) opened = prof_load_one("file", NULL, NULL);
            g_assert_cmpint(opened == NULL, ==, past);
        }
    }
}

static void test_sizes_and_paths_are_checked_for_each_format(void)
{
    g_autoptr(ProfHistory) history = prof_history_new();
    g_autoptr(ProfHistorySlice) slice = prof_history_slice_copy(history);
    g_autoptr(ProfSnapshot) snapshot = make_snapshot(PROF_EXCESS_PATHS, PROF_MAX_PATHS);
    ProfTree *tree = snapshot->tracks;
    const uint64_t csv_limit = UINT64_C(256) << 20, prof_limit = UINT64_C(4) << 30;
    /* A path with no calls has no row. */
    prof_tree_append(tree, tree->top->first_child, PROF_KIND_ZONE, "idle");
    g_assert_cmpint(prof_csv_find_excess(snapshot, csv_limit).kind, ==, PROF_EXCESS_NONE);
    g_assert_cmpint(prof_csv_find_excess(snapshot, csv_limit + 1).kind, ==, PROF_EXCESS_MIB);
    add_zone(tree->top->first_child, "one more");
    g_assert_cmpint(prof_csv_find_excess(snapshot, 0).kind, ==, PROF_EXCESS_PATHS);
    g_assert_cmpint(prof_file_find_excess(snapshot, slice, prof_limit).kind, ==, PROF_EXCESS_NONE);
    g_assert_cmpint(prof_file_find_excess(snapshot, slice, prof_limit + 1).kind, ==,
                    PROF_EXCESS_MIB);
}

/* One series, or one full block, that is listed many times stands in for gigabytes of them. */
static void test_a_timeline_that_would_be_cut_is_noticed(void)
{
    g_autoptr(ProfSnapshot) snapshot = make_snapshot(PROF_EXCESS_NONE, 0);
    g_autoptr(ProfHistory) history = prof_history_new();
    g_autoptr(ProfHistorySlice) slice = prof_history_slice_copy(history);
    g_autofree char *name = g_strnfill(1024, 'n');
    ProfSeries series = {.name = name};
    while (slice->series->len < 256 * 1024)
        g_ptr_array_add(slice->series, &series);
    g_assert_cmpint(prof_file_find_excess(snapshot, slice, 0).kind, ==, PROF_EXCESS_NONE);
    g_ptr_array_add(slice->series, &series);
    g_assert_cmpint(prof_file_find_excess(snapshot, slice, 0).kind, ==, PROF_EXCESS_TIMELINE);
    g_ptr_array_set_size(slice->series, 0);

    ProfEventBlock block = {.room = 1024};
    ProfLaneSlice lane = {.label = "main",
                          .gaps = g_array_new(FALSE, FALSE, 1),
                          .open_zones = g_array_new(FALSE, FALSE, 1),
                          .blocks = g_ptr_array_new(),
                          .waits = g_ptr_array_new(),
                          .discarded_waits = g_array_new(FALSE, FALSE, 1)};
    g_array_append_val(slice->lanes, lane);
    while (lane.blocks->len * prof_block_measure(&block) < UINT64_C(4) << 30)
        g_ptr_array_add(lane.blocks, &block);
    g_assert_cmpint(prof_file_find_excess(snapshot, slice, 0).kind, ==, PROF_EXCESS_TIMELINE);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/large-files/the-program-warns-at-exit-and-keeps-its-segment",
             test_the_program_warns_at_exit_and_keeps_its_segment);
    test_add("/large-files/prof-save-csv-warns-and-succeeds",
             test_prof_save_csv_warns_and_succeeds);
    test_add("/large-files/run-warns-and-keeps-the-recording",
             test_run_warns_and_keeps_the_recording);
    test_add("/large-files/the-warning-begins-where-the-readers-stop",
             test_the_warning_begins_where_the_readers_stop);
    test_add("/large-files/sizes-and-paths-are-checked-for-each-format",
             test_sizes_and_paths_are_checked_for_each_format);
    test_add("/large-files/a-timeline-that-would-be-cut-is-noticed",
             test_a_timeline_that_would_be_cut_is_noticed);
    return g_test_run();
}
