/* .prof files, the samples of stored formats, and merging. */
#include "core/formats/export.h"
#include "core/formats/prof/snapshot-format.h"
#include "core/history/calls.h"
#include "support/inspect.h"
#include "support/recording.h"
#include "support/work.h"

#include <math.h>
#include <prof.h>

typedef struct {
    ProfSnapshot *snapshot;
    ProfHistory *history;
    GPtrArray *notices;
} Loaded;

static void loaded_clear(Loaded *loaded)
{
    prof_snapshot_free(loaded->snapshot);
    prof_history_free(loaded->history);
    g_ptr_array_unref(loaded->notices);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loaded, loaded_clear)

static Loaded load(const GPtrArray *paths)
{
    g_autoptr(GError) error = NULL;
    Loaded loaded = {NULL, prof_history_new(), g_ptr_array_new_with_free_func(g_free)};
    loaded.snapshot = prof_load_sources(
        paths, &(ProfLoadOptions){.history = loaded.history, .notices = loaded.notices}, &error);
    g_assert_no_error(error);
    return loaded;
}

#define LOAD(...) \
    load(&(GPtrArray){(gpointer[]){__VA_ARGS__}, G_N_ELEMENTS(((gpointer[]){__VA_ARGS__}))})

static void save(const Loaded *loaded, const char *path)
{
    g_assert_true(
        prof_export_save(&(ProfExport){.snapshot = loaded->snapshot, .history = loaded->history},
                         prof_format_for_path(path, NULL, NULL), path, NULL));
}

static void assert_same_as(const char *format, const ProfSnapshot *got,
                           const ProfSnapshot *expected)
{
    g_autofree char *text = dup_as(format, got), *expected_text = dup_as(format, expected);
    g_assert_cmpstr(text, ==, expected_text);
}

static void assert_same_history(ProfHistory *got, ProfHistory *expected)
{
    g_autofree char *text = describe_history(got), *expected_text = describe_history(expected);
    g_assert_cmpuint(got->event_count, >, 0);
    g_assert_cmpstr(text, ==, expected_text);
}

static void test_a_prof_file_keeps_figures_and_history(void)
{
    g_autoptr(GPtrArray) paths = record_awkward_segments();
    g_auto(Loaded) live = load(paths);
    save(&live, "all.prof");
    g_auto(Loaded) read = LOAD("all.prof");
    assert_same_as("csv", read.snapshot, live.snapshot);
    assert_same_as("tree", read.snapshot, live.snapshot);
    assert_same_history(read.history, live.history);

    /* A file for each run makes the same timeline. */
    for (guint i = 0; i < paths->len; i++) {
        g_auto(Loaded) part = LOAD(paths->pdata[i]);
        g_autofree char *name = g_strdup_printf("%u.prof", i);
        save(&part, name);
    }
    g_auto(Loaded) parts = LOAD("0.prof", "1.prof", "2.prof", "all.prof");
    assert_same_history(parts.history, live.history);
    g_assert_cmpuint(parts.notices->len, ==, 1);
    assert_contains(parts.notices->pdata[0], "“all.prof”: it repeats a run");

    save(&live, "all.csv");
    g_auto(Loaded) table = LOAD("all.csv");
    save(&table, "table.prof");
    g_auto(Loaded) by_way_of_both = LOAD("table.prof");
    assert_same_as("csv", by_way_of_both.snapshot, live.snapshot);
}

SCENARIO(one_early_stall)
{
    for (uint64_t i = 0; i < 20000; i++)
        prof_record("step", i == 7 ? 900 : 1);
}

static void test_a_slow_call_outlasts_the_discarded_history_in_a_file_too(void)
{
    g_autoptr(Program) program = program_start("one_early_stall", "PROF_KEEP=1");
    program_finish_quietly(program);
    g_autofree char *path = program_dup_segment_path(program);
    g_auto(Loaded) live = LOAD(path);
    prof_history_set_limit(live.history, 100000);
    save(&live, "trimmed.prof");
    g_auto(Loaded) read = LOAD("trimmed.prof");
    g_assert_cmpuint(read.history->event_count, <, 5000);
    assert_same_history(read.history, live.history);
    ProfCall calls[PROF_SLOWEST_CALLS];
    g_assert_cmpuint(prof_calls_get_slowest(read.history,
                                            node_at(read.snapshot->tracks, "main/step"),
                                            PROF_ALL_TIME, calls),
                     >, 1);
    g_assert_true(calls[0].amount == 900 && calls[1].amount == 1);
}

static char *sample(const char *name)
{
    return (char *)g_test_get_filename(G_TEST_DIST, "formats", name, NULL);
}

static GString *read_sample(const char *name)
{
    g_autofree char *bytes = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(sample(name), &bytes, &size, NULL));
    return g_string_new_len(bytes, (gssize)size);
}

static char *write_copy(const GString *bytes, size_t length)
{
    g_assert_true(g_file_set_contents("copy.prof", bytes->str, (gssize)length, NULL));
    return "copy.prof";
}

/* A number that was stored with three decimals gains a 0. */
static void assert_same_cell(const char *saved, const char *stored)
{
    gboolean gains_one = g_regex_match_simple("^[0-9]+\\.[0-9]{3}$", stored, 0, 0);
    g_autofree char *expected = g_strconcat(stored, gains_one ? "0" : "", NULL);
    g_assert_cmpstr(saved, ==, expected);
}

/* These files never change. Both were made from two of the segments beside them. */
static void test_the_samples_of_version_1_open_whole(void)
{
    g_auto(Loaded) table = LOAD(sample("v1.csv"));
    g_auto(Loaded) recording = LOAD(sample("v1.prof"));
    g_assert_cmpuint(table.notices->len + recording.notices->len, ==, 0);
    g_autoptr(GPtrArray) stored = csv_read(sample("v1.csv"));
    for (const Loaded *each = &table; each; each = each == &table ? &recording : NULL) {
        save(each, "again.csv");
        g_autoptr(GPtrArray) rows = csv_read("again.csv");
        g_assert_cmpuint(rows->len, ==, stored->len);
        for (guint i = 0; i < rows->len; i++) {
            GHashTableIter cells;
            gpointer column, cell;
            for (g_hash_table_iter_init(&cells, stored->pdata[i]);
                 g_hash_table_iter_next(&cells, &column, &cell);)
                assert_same_cell(g_hash_table_lookup(rows->pdata[i], column), cell);
        }
    }
    g_auto(Loaded) segments = LOAD(sample("v1-opencl.profseg"), sample("v2.profseg"));
    assert_same_history(recording.history, segments.history);
}

/* The other two were made from the segment. It has overloads, tasks and a suspended fiber. */
static void test_the_samples_with_tasks_open_whole(void)
{
    g_auto(Loaded) segment = LOAD(sample("v4.profseg"));
    g_auto(Loaded) recording = LOAD(sample("v2.prof"));
    g_auto(Loaded) table = LOAD(sample("v3.csv"));
    for (const Loaded *const *each = (const Loaded *[]){&segment, &recording, &table, NULL}; *each;
         each++) {
        assert_merged_outline((*each)->snapshot, "sample(A::put(int):1 A::put(long int):1 "
                                                 "A::submit:1(task:1) help:1 request:1+(reply:1)) "
                                                 "sample (other threads)(A::submit(task:1))");
        assert_same_as("tree", (*each)->snapshot, segment.snapshot);
        g_assert_cmpuint(node_at((*each)->snapshot->tracks, "sample/help")->figures->first, ==,
                         3997);
    }
    assert_same_history(recording.history, segment.history);
    g_assert_cmpuint(recording.history->event_count, ==, 8);
}

/* Both were saved from one run. */
static void test_a_sampled_run_opens_whole(void)
{
    g_auto(Loaded) recording = LOAD(sample("v2-sampled.prof"));
    g_auto(Loaded) table = LOAD(sample("v4.csv"));
    g_assert_cmpint(table.snapshot->runs->sample_source, ==, PROF_SAMPLED_BY_PERF);
    g_assert_cmpuint(node_at(table.snapshot->tracks, "sample/step/solve")->figures->count, ==, 97);
    assert_same_as("csv", recording.snapshot, table.snapshot);
}

static void test_unknown_chunks_are_skipped_and_damage_is_named(void)
{
    g_autoptr(GString) bytes = read_sample("v1.prof");
    g_auto(Loaded) whole = LOAD(write_copy(bytes, bytes->len));
    static const char unknown[] = "NEW!\3\0\0\0abc";
    g_string_insert_len(bytes, (gssize)bytes->len - PROF_CHUNK_HEADER_SIZE, unknown,
                        sizeof unknown - 1);
    g_string_insert_len(bytes, PROF_WIRE_START_SIZE, unknown, sizeof unknown - 1);
    g_auto(Loaded) later = LOAD(write_copy(bytes, bytes->len));
    assert_same_history(later.history, whole.history);
    g_assert_cmpuint(later.notices->len, ==, 0);

    g_auto(Loaded) cut = LOAD(write_copy(bytes, bytes->len - 100));
    assert_same_as("csv", cut.snapshot, whole.snapshot);
    assert_contains(cut.notices->pdata[0], "cut short");

    g_autoptr(GError) stub = NULL, newer = NULL, foreign = NULL;
    g_assert_null(prof_load_one(write_copy(bytes, 100), NULL, &stub));
    g_assert_cmpstr(stub->message, ==, "Cannot read “copy.prof”: it is cut short");
    bytes->str[PROF_WIRE_MAGIC_SIZE] = PROF_WIRE_VERSION + 1;
    g_assert_null(prof_load_one(write_copy(bytes, 100), NULL, &newer));
    assert_contains(newer->message, "needs a newer libprof");
    bytes->str[0] = 'x';
    g_assert_null(prof_load_one(write_copy(bytes, 100), NULL, &foreign));
    assert_contains(foreign->message, "not one of libprof’s");
}

static void *end_soon(void *unused)
{
    prof_thread_name("brief");
    PROF_SCOPE("errand");
    return unused;
}

SCENARIO(changes_at_random)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    record_names(500);
    /* First calls' dates shift until the clock's rate has been measured over a second. Its next
     * measurement, in round 0, must not count as a change. */
    g_usleep(G_USEC_PER_SEC + 10000);
    prof_record("settled", 1);
    g_usleep(G_USEC_PER_SEC + 10000);
    for (int round = 0;; round++) {
        checkpoint();
        for (int calls = round == 0 ? 1 : 5; calls > 0; calls--) {
            char name[] = {(char)('a' + g_rand_int_range(random, 0, 6)), '\0'};
            prof_begin(name);
            prof_record(name, g_rand_int(random));
            prof_counter(name, g_rand_double(random));
            if (round == 0 || g_rand_int_range(random, 0, 4) > 0)
                prof_end(NULL);
        }
        if (round % 5 == 1)
            run_thread(end_soon, NULL);
        if (round % 3 == 2)
            prof_iteration();
        if (round % 13 == 12)
            prof_reset();
        if (round == 20)
            prof_thread_name("renamed");
    }
}

static void test_changes_rebuild_each_snapshot_and_are_small(void)
{
    g_autoptr(Program) program = program_start("changes_at_random", NULL);
    g_autoptr(ProfOriginMap) origins = prof_origin_map_new();
    ProfSnapshot *sent = NULL, *received = NULL;
    size_t sizes[40];
    for (size_t round = 0; round < G_N_ELEMENTS(sizes); round++) {
        program_await_checkpoint(program);
        g_autoptr(ProfSnapshot) last_sent = sent, last_received = received;
        sent = program_read(program);
        g_autoptr(GString) bytes = g_string_new(NULL);
        prof_pack_snapshot(bytes, sent, last_sent);
        sizes[round] = bytes->len;
        ProfUnpacker in = {(guint8 *)bytes->str + PROF_CHUNK_HEADER_SIZE,
                           (guint8 *)bytes->str + bytes->len, FALSE};
        received = prof_unpack_snapshot(&in, last_received, origins);
        g_assert_nonnull(received);
        assert_same_as("csv", received, sent);
        program_continue(program);
    }
    g_assert_cmpuint(sizes[1], <, sizes[0] / 50);
    prof_snapshot_free(sent);
    prof_snapshot_free(received);
}

SCENARIO(one_rank)
{
    uint64_t rank = g_ascii_strtoull(g_getenv("PMI_RANK"), NULL, 10);
    for (int i = 0; i < 10; i++)
        prof_record("solve", rank == 2 ? 7000 : 3000);
    prof_begin("a");
    prof_record("both", 100 * (rank + 1));
    prof_end("a");
    prof_record("both", rank == 1 ? 1000 : 100);
    if (rank == 0)
        prof_record("output", 400);
    /* Each rank's cell has to be made coarser, and they do not line up. */
    for (uint64_t ns = 1000 + rank; ns < UINT64_C(1) << (24 + rank); ns += ns / 200)
        prof_record("wide", ns);
}

static void assert_balance(const ProfNode *node, double imbalance, int slowest)
{
    g_assert_cmpfloat_with_epsilon(prof_statistic(node, PROF_STAT_IMBALANCE), imbalance, 1e-9);
    g_assert_cmpint(prof_node_details(node)->balance.slowest->rank, ==, slowest);
}

static void test_ranks_merge_exactly_with_their_imbalance(void)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (int rank = 0; rank < 4; rank++) {
        g_autofree char *settings =
            g_strdup_printf("PMI_RANK=%d PROF_CSV=run-%%r.csv PROF_KEEP=1", rank);
        g_autoptr(Program) program = program_start("one_rank", settings);
        program_finish_quietly(program);
        g_ptr_array_add(files, g_strdup_printf("run-%d.csv", rank));
    }
    g_autoptr(ProfSnapshot) live = read_all_runs();
    g_autoptr(ProfTree) exact = prof_merge_by_path(live, NULL);
    for (gboolean merges_runs = FALSE; merges_runs <= TRUE; merges_runs++) {
        g_autoptr(ProfSnapshot) snapshot =
            prof_load_sources(files, &(ProfLoadOptions){.merges_runs = merges_runs}, NULL);
        g_assert_cmpuint(snapshot->tracks->node_count, ==, merges_runs ? 7 : 25);
        g_autoptr(ProfTree) by_path = prof_merge_by_path(snapshot, NULL),
                            by_name = prof_merge_by_name(by_path, NULL);
        const ProfFigures *solve = node_at(by_path, "main/solve")->figures;
        g_assert_true(solve->count == 40 && solve->total == 160000 && solve->min == 3000 &&
                      solve->max == 7000);
        g_assert_true(prof_bucket_list_length(solve->buckets) == 2 &&
                      prof_bucket_list_get(solve->buckets, 0).count == 30);
        g_assert_cmpfloat_with_epsilon(prof_figures_stddev(solve), sqrt(3e6), 1e-6);
        assert_balance(node_at(by_path, "main/solve"), 0.75, 2);
        assert_balance(node_at(by_path, "main/output"), 3, 0);
        assert_balance(node_at(by_path, "main/a/both"), 0.6, 3);
        assert_balance(node_at(by_name, "all threads/both"), 1200 / 575.0 - 1, 1);
        double median = prof_statistic(node_at(exact, "main/wide"), PROF_STAT_P50);
        g_assert_cmpfloat_with_epsilon(prof_statistic(node_at(by_path, "main/wide"), PROF_STAT_P50),
                                       median, median / 50);
    }
}

static void test_a_ranks_processes_add_up_in_any_order(void)
{
    static const char *const processes[][2] = {
        {"a.csv", "3"}, {"b.csv", "2"}, {"c.csv", "3"}, {"d.csv", "3"}};
    for (size_t i = 0; i < G_N_ELEMENTS(processes); i++) {
        g_autofree char *settings =
            g_strdup_printf("PROF_CSV=%s PMI_RANK=%s", processes[i][0], processes[i][1]);
        g_autoptr(Program) program = program_start("one_rank", settings);
        program_finish_quietly(program);
    }
    gpointer orders[][4] = {{"a.csv", "b.csv", "c.csv", "d.csv"},
                            {"a.csv", "c.csv", "d.csv", "b.csv"}};
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++) {
        g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(ProfSnapshot) snapshot =
            prof_load_sources(&(GPtrArray){orders[i], 4},
                              &(ProfLoadOptions){.merges_runs = TRUE, .notices = notices}, NULL);
        g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
        assert_balance(node_at(tree, "main/solve"), 9.0 / 8 - 1, 3);
        g_assert_cmpuint(notices->len, ==, 1);
        assert_contains(notices->pdata[0], "Rank 0 is not among these");
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/files/a-prof-file-keeps-figures-and-history",
             test_a_prof_file_keeps_figures_and_history);
    test_add("/files/a-slow-call-outlasts-the-discarded-history-in-a-file-too",
             test_a_slow_call_outlasts_the_discarded_history_in_a_file_too);
    test_add("/files/the-samples-of-version-1-open-whole",
             test_the_samples_of_version_1_open_whole);
    test_add("/files/unknown-chunks-are-skipped-and-damage-is-named",
             test_unknown_chunks_are_skipped_and_damage_is_named);
    test_add("/files/changes-rebuild-each-snapshot-and-are-small",
             test_changes_rebuild_each_snapshot_and_are_small);
    test_add("/files/ranks-merge-exactly-with-their-imbalance",
             test_ranks_merge_exactly_with_their_imbalance);
    test_add("/files/a-ranks-processes-add-up-in-any-order",
             test_a_ranks_processes_add_up_in_any_order);
    test_add("/files/samples-with-tasks", test_the_samples_with_tasks_open_whole);
    test_add("/files/sampled-run", test_a_sampled_run_opens_whole);
    return g_test_run();
}
