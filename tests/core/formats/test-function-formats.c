/* Sampled functions, lines and threads' states in every format. */
#include "core/formats/csv/csv-import.h"
#include "core/formats/prof/snapshot-format.h"
#include "support/inspect.h"
#include "support/made-up-samples.h"

static ProfSnapshot *import(const char *text, GPtrArray *notices, GError **error)
{
    g_autoptr(GPtrArray) ignored = g_ptr_array_new_with_free_func(g_free);
    return prof_csv_import(text, strlen(text), notices ? notices : ignored, NULL, error);
}

static void test_csv_gives_samples_metrics_of_their_own(void)
{
    g_autoptr(ProfSnapshot) snapshot = made_up_samples(SERVER);
    g_autofree char *text = dup_as("csv", snapshot);
    g_file_set_contents("samples.csv", text, -1, NULL);
    g_autoptr(GPtrArray) rows = csv_read("samples.csv");
    assert_series(rows, "function", "handle", "sampled_time",
                  "unit=ns count=480 total=480000000 self=20000000 min= max= mean= p50= exact=0 "
                  "histogram= path=handle/handle zone_depth=1 sampled_by=timer");
    assert_series(rows, "function", "crunch", "sampled_time", "path=start/crunch zone_depth=0");
    assert_series(rows, "zone", "handle", "time", "self=500000000 exact=1 zone_depth=");
    assert_series(rows, "zone", "handle", "blocked_time",
                  "total=300000000 self=15000000 mean= exact=0");
    assert_series(rows, "line", "12", "line_time", "path=a.c/12 count=450 self= mean=");
    uint64_t selves = 0;
    for (guint i = 0; i < rows->len; i++)
        if (g_str_equal(g_hash_table_lookup(rows->pdata[i], "metric"), "time"))
            selves += g_ascii_strtoull(g_hash_table_lookup(rows->pdata[i], "self"), NULL, 10);
    g_assert_cmpuint(selves, ==, 1000 * MS);
}

static void test_csv_reads_back_the_same(void)
{
    g_autoptr(ProfSnapshot) snapshot = made_up_samples(SERVER);
    g_autofree char *text = dup_as("csv", snapshot), *report = dup_as("tree", snapshot);
    g_autoptr(ProfSnapshot) again = import(text, NULL, NULL);
    g_autofree char *text_again = dup_as("csv", again), *report_again = dup_as("tree", again);
    g_assert_cmpstr(text_again, ==, text);
    g_assert_cmpstr(report_again, ==, report);
}

static void test_zone_depth_tells_zones_from_functions(void)
{
    g_autoptr(ProfSnapshot) snapshot = import("path,count,total,self,zone_depth\n"
                                              "a/b/f,3,30,30,1\na/b/f,4,40,10,2\n",
                                              NULL, NULL);
    assert_outline(snapshot->tracks, "(unknown)(a(b(f:3) b(f:4)))");
    const ProfNode *a = node_at(snapshot->tracks, "(unknown)/a");
    g_assert_cmpint(a->first_child->kind, ==, PROF_KIND_FUNCTION);
    g_assert_cmpint(a->last_child->kind, ==, PROF_KIND_ZONE);
    g_assert_cmpuint((uint64_t)a->last_child->first_child->self, ==, 10);

    g_autoptr(GError) error = NULL;
    g_assert_null(import("path,count,total,zone_depth\na/f,3,30,2\n", NULL, &error));
    g_assert_nonnull(strstr(error->message, "“zone_depth” does not fit"));
}

static void test_without_zone_depth_functions_are_left_out_aloud(void)
{
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(ProfSnapshot) snapshot =
        import("path,kind,metric,count,total\na,zone,time,1,50\na/f,function,sampled_time,3,30\n",
               notices, NULL);
    assert_outline(snapshot->tracks, "(unknown)(a:1)");
    g_assert_cmpuint(notices->len, ==, 1);
}

static ProfSnapshot *transmit(const ProfSnapshot *snapshot, const ProfSnapshot *sent,
                              const ProfSnapshot *received)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    prof_pack_snapshot(bytes, snapshot, sent);
    ProfUnpacker in = {(guint8 *)bytes->str, (guint8 *)bytes->str + bytes->len, FALSE};
    ProfWireChunk chunk;
    g_assert_true(prof_unpack_chunk(&in, &chunk));
    g_autoptr(ProfOriginMap) origins = prof_origin_map_new();
    ProfSnapshot *copy = prof_unpack_snapshot(&chunk.body, received, origins);
    g_autofree char *expected = dup_as("csv", snapshot), *text = dup_as("csv", copy);
    g_assert_cmpstr(text, ==, expected);
    return copy;
}

static void test_a_stream_carries_samples_and_their_changes(void)
{
    g_autoptr(ProfSnapshot) first = made_up_samples(SERVER), received = transmit(first, NULL, NULL);
    g_autoptr(ProfSnapshot) second = made_up_samples(
        SERVER " helper/~start=130 helper/~start/~new=30 worker/handle:blocked_time=5");
    second->runs->sample_source = PROF_SAMPLED_BY_PERF;
    g_autoptr(ProfSnapshot) updated = transmit(second, first, received);
    g_assert_cmpint(updated->runs->sample_source, ==, PROF_SAMPLED_BY_PERF);
}

static void test_folded_stacks_keep_each_zones_time(void)
{
    g_autoptr(ProfSnapshot) snapshot = made_up_samples(
        "main/a=100 main/a/b=20 main/a/~b=30 main/a/b/~f=40 main/a/b/~f/~g=30 main/~start=5 "
        "main/@a.c/@1=5");
    g_autofree char *text = dup_as("folded", snapshot);
    g_assert_cmpstr(text, ==,
                    "main;a 50000000\nmain;a;b 0\nmain;a;b;f 5000000\nmain;a;b;f;g 15000000\n"
                    "main;a;b [function] 30000000\nmain;start 5000000\n");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/function-formats/csv-gives-samples-metrics-of-their-own",
             test_csv_gives_samples_metrics_of_their_own);
    test_add("/function-formats/csv-reads-back-the-same", test_csv_reads_back_the_same);
    test_add("/function-formats/zone-depth-tells-zones-from-functions",
             test_zone_depth_tells_zones_from_functions);
    test_add("/function-formats/without-zone-depth-functions-are-left-out-aloud",
             test_without_zone_depth_functions_are_left_out_aloud);
    test_add("/function-formats/a-stream-carries-samples-and-their-changes",
             test_a_stream_carries_samples_and_their_changes);
    test_add("/function-formats/folded-stacks-keep-each-zones-time",
             test_folded_stacks_keep_each_zones_time);
    return g_test_run();
}
