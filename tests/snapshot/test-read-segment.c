#include "segment/buckets.h"
#include "snapshot/output/csv-writer.h"
#include "snapshot/read/read-segment.h"

#include "support/inspect.h"
#include "support/program.h"

#include <fcntl.h>
#include <prof.h>
#include <sys/mman.h>

SCENARIO(varied)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 1077; i++) {
        PROF_SCOPE("outer");
        prof_begin((char[]){(char)g_rand_int_range(random, 'a', 'f'), 0});
        prof_end(NULL);
    }
}

static void test_histograms_include_the_calls_still_queued_in_the_ring(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("varied", NULL);
    g_assert_cmpuint(count_calls(snapshot->tracks, NULL), ==, 2154);
    for (const ProfNode *node = snapshot->tracks->top; node; node = prof_node_next(node)) {
        const ProfFigures *figures = node->figures;
        uint64_t least = 0, most = 0;
        for (size_t i = 0; i < prof_bucket_list_length(figures->buckets); i++) {
            least += prof_bucket_list_get(figures->buckets, i).low *
                     prof_bucket_list_get(figures->buckets, i).count;
            most += prof_bucket_list_get(figures->buckets, i).high *
                    prof_bucket_list_get(figures->buckets, i).count;
        }
        g_assert_false(figures->inexact);
        g_assert_cmpuint(prof_bucket_list_sum(figures->buckets), ==, figures->count);
        g_assert_true(least <= figures->total && figures->total <= most);
    }
}

SCENARIO(spans_around_a_wait)
{
    prof_record("span", 1000);
    prof_record("span", 1010);
    checkpoint();
    for (int i = 0; i < 3; i++)
        prof_record("span", 1000);
    checkpoint();
    prof_reset();
    prof_record("span", 1000);
    checkpoint();
}

/* Stands in for four billion more calls of 1,000 ns. */
static void nearly_fill_a_counter(const Program *program)
{
    g_autofree char *path = program_dup_segment_path(program);
    int file = open(path, O_RDWR | O_CLOEXEC);
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    char *base = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    g_assert_true(base != MAP_FAILED);
    const ProfSegTrack *track = (ProfSegTrack *)(base + ((ProfSegHeader *)base)->first_track);
    ProfSegNode *span = (ProfSegNode *)(base + ((ProfSegNode *)(base + track->root))->next);
    const uint64_t more = UINT32_MAX - 2;
    size_t row = prof_bucket_row(1000, PROF_PRECISION_FINE);
    *(uint32_t *)(base + prof_bucket_offset(span->rows[row], 1000 >> row)) += more;
    span->sequence += 2 * more;
    span->total += 1000 * more;
    span->squares_low += more * 1000 * 1000;
    munmap(base, size);
    close(file);
}

static void assert_buckets(const Program *program, uint64_t first, uint64_t second)
{
    g_autoptr(ProfSnapshot) snapshot = program_read(program);
    const ProfFigures *span = node_at(snapshot->tracks, "main/span")->figures;
    g_assert_false(span->inexact);
    g_assert_cmpuint(span->count, ==, first + second);
    g_assert_cmpuint(prof_bucket_list_get(span->buckets, 0).count, ==, first);
    g_assert_cmpuint(prof_bucket_list_sum(span->buckets), ==, first + second);
}

static void test_a_bucket_counts_past_32_bits(void)
{
    g_autoptr(Program) program = program_start("spans_around_a_wait", NULL);
    program_await_checkpoint(program);
    nearly_fill_a_counter(program);
    program_continue(program);
    program_await_checkpoint(program);
    assert_buckets(program, UINT32_MAX + UINT64_C(2), 1);
    program_continue(program);
    program_await_checkpoint(program);
    assert_buckets(program, 1, 0);
}

static GBytes *record_bytes(void)
{
    g_autoptr(Program) program = program_start("varied", "PROF_KEEP=1 PROF_RING=4K");
    program_finish_quietly(program);
    g_autofree char *path = program_dup_segment_path(program);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    return g_file_load_bytes(file, NULL, NULL, NULL);
}

static ProfSnapshot *read_bytes(const void *bytes, gsize size, GError **error)
{
    g_assert_true(g_file_set_contents_full("copy.profseg", bytes, (gssize)size,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, "copy.profseg");
    g_ptr_array_add(paths, "copy.profseg");
    return prof_load_sources(paths, NULL, error);
}

static void test_a_run_given_twice_counts_once(void)
{
    g_autoptr(GBytes) bytes = record_bytes();
    g_autoptr(ProfSnapshot) snapshot =
        read_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
    g_assert_cmpuint(count_calls(snapshot->tracks, "outer"), ==, 1077);
}

static void test_other_files_and_versions_are_refused_by_name(void)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(read_bytes("name,kind\n", 10, &error));
    assert_contains(error->message, "is not a libprof segment");
    g_clear_error(&error);

    ProfSegHeader later = {.magic = PROF_SEG_MAGIC, .version = 99};
    g_assert_null(read_bytes(&later, sizeof later, &error));
    assert_contains(error->message, "needs a newer libprof: it has format version 99");
}

static void test_a_cut_file_says_that_it_is_damaged(void)
{
    g_autoptr(GBytes) bytes = record_bytes();
    g_autoptr(ProfSnapshot) snapshot = read_bytes(g_bytes_get_data(bytes, NULL), 5200, NULL);
    assert_losses(snapshot, "1 segment damaged");
}

static GBytes *load_sample(const char *name)
{
    g_autoptr(GFile) file =
        g_file_new_for_path(g_test_get_filename(G_TEST_DIST, "formats", name, NULL));
    return g_file_load_bytes(file, NULL, NULL, NULL);
}

static void damage_at_random(GBytes *bytes)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    FILE *nowhere = fopen("/dev/null", "w");
    gsize size = g_bytes_get_size(bytes);
    for (int round = 0; round < test_rounds(1500, 75); round++) {
        g_autofree uint32_t *words = g_memdup2(g_bytes_get_data(bytes, NULL), size);
        for (int i = 0; i < 60; i++) {
            uint32_t plausible = (uint32_t)g_rand_int_range(random, 32, 128) * PROF_NODE_ALIGNMENT;
            words[g_rand_int_range(random, 6, 4000)] = i % 3 ? plausible : g_rand_int(random);
        }
        g_autoptr(ProfSnapshot) snapshot = read_bytes(words, size, NULL);
        assert_consistent(snapshot);
        g_assert_cmpint(prof_csv_write(nowhere, snapshot), ==, 0);
        g_free(dup_as("tree", snapshot));
        g_free(dup_as("table", snapshot));
    }
    fclose(nowhere);
}

static void test_random_damage_never_breaks_the_reader(void)
{
    g_autoptr(GBytes) zones = record_bytes();
    g_autoptr(GBytes) commands = load_sample("v1-opencl.profseg");
    damage_at_random(zones);
    damage_at_random(commands);
    g_autoptr(GBytes) everything = load_sample("v2.profseg");
    damage_at_random(everything);
    g_autoptr(GBytes) tasks = load_sample("v4.profseg");
    damage_at_random(tasks);
}

static void test_stored_version_1_variants_and_metrics_open_whole(void)
{
    g_autoptr(GBytes) bytes = load_sample("v1-opencl.profseg");
    g_autoptr(ProfSnapshot) snapshot =
        read_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
    assert_merged_outline(snapshot,
                          "main(clEnqueueWriteBuffer:1) device(step:10 clEnqueueWriteBuffer:1)");
    assert_losses(snapshot, "");
    const ProfNode *variant = node_at(snapshot->tracks, "mock/step")->last_child;
    g_assert_true(variant->figures->total == 24000 && !variant->figures->inexact);
    g_assert_cmpstr(prof_node_fields(variant).description, ==,
                    "local_memory=512 private_memory=64 options=-DMOCK=1");
    g_assert_cmpuint(prof_node_metric(variant, "queue_wait")->count, ==, 3);
    const ProfNode *write = node_at(snapshot->tracks, "mock/clEnqueueWriteBuffer");
    g_assert_cmpuint(prof_bucket_list_get(prof_node_metric(write, "bytes")->buckets, 0).low, ==,
                     19968);
    g_assert_cmpfloat(prof_statistic(write, PROF_STAT_THROUGHPUT), ==, 2.5);
}

static void test_a_stored_version_3_segment_opens_whole(void)
{
    g_autoptr(GBytes) bytes = load_sample("v3.profseg");
    g_autoptr(ProfSnapshot) snapshot =
        read_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
    assert_outline(snapshot->tracks, "sample(span:4294967298 frame:200(step:200))");
    assert_losses(snapshot, "");
    g_assert_cmpuint(snapshot->runs->overhead.inside, ==, 10);
    g_assert_cmpuint(snapshot->runs->overhead.around, ==, 21);
    for (const ProfNode *node = snapshot->tracks->top; node; node = prof_node_next(node))
        g_assert_cmpuint(prof_bucket_list_sum(node->figures->buckets), ==, node->figures->count);
}

static void test_a_stored_version_2_segment_opens_whole(void)
{
    g_autoptr(GBytes) bytes = load_sample("v2.profseg");
    g_autoptr(ProfSnapshot) snapshot =
        read_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
    assert_outline(snapshot->tracks,
                   "main(frame:3(span:3 request:3) level:3 (iteration):3) worker(job:3)");
    assert_losses(snapshot, "1 value not finite: level");
    const ProfNode *frame = node_at(snapshot->tracks, "main/frame");
    g_assert_cmpstr(prof_node_fields(frame).description, ==, "A frame");
    g_assert_cmpuint(frame->figures->items, ==, 30);
    g_assert_true(prof_node_metric(frame, "heap")->total == 60);
    g_assert_cmpstr(prof_node_find_metric(frame, "noted_time")->note, ==, "a note");
    g_assert_cmpuint(prof_node_metric(frame->first_child, "iteration_time")->max, ==, 300);
    const ProfNode *job = node_at(snapshot->tracks, "worker/job");
    g_assert_true(prof_node_metric(job, "iteration_time")->total == 21);
    g_assert_cmpfloat(prof_statistic(node_at(snapshot->tracks, "main/level"), PROF_STAT_MEAN), ==,
                      -1);
}

static void test_a_stored_version_1_segment_opens_whole(void)
{
    g_autoptr(GBytes) bytes = load_sample("v1.profseg");
    g_autoptr(ProfSnapshot) snapshot =
        read_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
    assert_outline(
        snapshot->tracks,
        "main(all:0+(frame:200(span:200) tail:5)) worker(job:2) device(all(frame(copy:200)))");
    assert_losses(snapshot, "1 end without begin: stray");
    const ProfFigures *span = node_at(snapshot->tracks, "main/all/frame/span")->figures;
    g_assert_true(span->total == 20100000);
    g_assert_cmpfloat_with_epsilon(prof_figures_stddev(span), 57734.305, 0.001);
    g_assert_cmpuint(prof_figures_percentile(span, 50), ==, 99967);
    for (const ProfNode *node = snapshot->tracks->top; node; node = prof_node_next(node))
        g_assert_cmpuint(prof_bucket_list_sum(node->figures->buckets), ==, node->figures->count);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/reading/histograms-include-the-calls-still-queued-in-the-ring",
             test_histograms_include_the_calls_still_queued_in_the_ring);
    test_add("/reading/a-bucket-counts-past-32-bits", test_a_bucket_counts_past_32_bits);
    test_add("/reading/a-run-given-twice-counts-once", test_a_run_given_twice_counts_once);
    test_add("/reading/other-files-and-versions-are-refused-by-name",
             test_other_files_and_versions_are_refused_by_name);
    test_add("/reading/a-cut-file-says-that-it-is-damaged",
             test_a_cut_file_says_that_it_is_damaged);
    test_add("/reading/random-damage-never-breaks-the-reader",
             test_random_damage_never_breaks_the_reader);
    test_add("/reading/stored-version-1-variants-and-metrics-open-whole",
             test_stored_version_1_variants_and_metrics_open_whole);
    test_add("/reading/a-stored-version-1-segment-opens-whole",
             test_a_stored_version_1_segment_opens_whole);
    test_add("/reading/a-stored-version-2-segment-opens-whole",
             test_a_stored_version_2_segment_opens_whole);
    test_add("/reading/a-stored-version-3-segment-opens-whole",
             test_a_stored_version_3_segment_opens_whole);
    return g_test_run();
}
