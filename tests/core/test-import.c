/* Reading a CSV snapshot back, as it was saved and as people return it. */
#include "core/export.h"
#include "core/import/csv-import.h"
#include "support/inspect.h"

#include <prof.h>

SCENARIO(mixed)
{
    prof_instrument_add("cpu_time", NULL, NULL, NULL);
    PROF_SCOPE("a/b, \"c\"");
    for (uint64_t i = 0; i < 100; i++) {
        PROF_SCOPE("=formula");
        prof_record(" line\nbreak ", i * i * 1001);
        prof_counter("'level", (double)i / 7 - 3);
    }
}

static void assert_same_figures(const ProfTree *got, const ProfTree *expected)
{
    g_assert_cmpuint(got->node_count, ==, expected->node_count);
    const ProfNode *node = got->top;
    for (const ProfNode *real = expected->top; (real = prof_node_next(real));) {
        node = prof_node_next(node);
        g_assert_cmpstr(node->name, ==, real->name);
        for (ProfStatistic each = 0; each < PROF_STAT_COUNT; each++)
            if (each != PROF_STAT_LAST)
                g_assert_cmpstr(prof_statistic_text(node, each).text, ==,
                                prof_statistic_text(real, each).text);
        g_assert_true(node->figures.total == real->figures.total);
        g_assert_cmpuint(node->figures.bucket_count, ==, real->figures.bucket_count);
    }
}

static void assert_file_matches(const ProfSnapshot *snapshot, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ProfSnapshot) read = prof_csv_import(path, NULL, &error);
    g_assert_no_error(error);
    g_autoptr(ProfTree) got = prof_merge_by_path(read), expected = prof_merge_by_path(snapshot);
    assert_same_figures(got, expected);
}

static void test_a_saved_snapshot_gives_its_figures_back(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("mixed", "PROF_CSV=out.csv");
    assert_file_matches(snapshot, "out.csv");

    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths,
                    g_test_build_filename(G_TEST_DIST, "formats", "v1-opencl.profseg", NULL));
    g_autoptr(ProfSnapshot) kernels = prof_source_read_segments(paths, NULL);
    g_assert_true(prof_export_save(kernels, prof_format_by_name("csv", NULL), "kernels.csv", NULL));
    assert_file_matches(kernels, "kernels.csv");
}

static void test_returned_forms_read_like_the_clean_one(void)
{
    static const char *const forms[] = {
        "path,kind,metric,track,count,total,min,max,stddev\na/b,zone,time,w "
        "#2,2,5000,1000,4000,1500\n",
        "\xEF\xBB\xBFPath;KIND;Metric;Track;Count;Total;Min;Max;StdDev\r\n"
        "a/b;Zone;time;w #2;2;5.000;1.000;4.000,00;1.500\r\n;;;;;;;;\r\n",
        "path, kind, metric, track, count, total, min, max, stddev\n"
        "a/b, zone, time, \"w #2\", 2, 5000, 1000, 4000, 1500\n",
        "Run 7, after the fix\n\nmine\tstddev\tmax\tmin\ttotal\tcount\ttrack\tmetric\tkind\tpath\r"
        "x\t1,500.0\t4,000\t1 000\t5.000E+03\t2\tw #2\ttime\tzone\ta/b\r\rsum\t\t\t\t5000\r",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(ProfSnapshot) read =
            prof_csv_import_text(forms[i], strlen(forms[i]), NULL, &error);
        g_assert_no_error(error);
        g_autoptr(ProfTree) tree = prof_merge_by_path(read);
        assert_outline(tree, "w(a(b:2))");
        const ProfFigures *figures = &node_at(tree, "w/a/b")->figures;
        g_assert_true(figures->total == 5000 && figures->min == 1000 && figures->max == 4000);
        g_assert_cmpfloat(prof_figures_stddev(figures), ==, 1500);
    }
}

#define HEADER "path;kind;metric;track;count;total;stddev;histogram\n"

static void test_a_refusal_names_the_line_and_the_cause(void)
{
    static const char *const cases[][2] = {
        {"", "snapshot’s header"},
        {"path,kind,metric,count,total\n", "no column “track”"},
        {HEADER, "no rows"},
        {HEADER "\n\"a\nb\";zone;time;t;1;1;;\nc;zone;time;t;x;1;;\n",
         "line 5: in the column “count”, “x” is not"},
        {HEADER "a;zone;time;t;2;9;1,500;\n", "line 2: in the column “stddev”, “1,500” could have"},
        {HEADER "a;zone;time;t;-2;9;;\n", "not a whole number"},
        {HEADER "a;zone;time;t;2;;;\n", "“total” is empty"},
        {HEADER "a;zone;time;t;1;1;;\na;zone;time;t;1;1;;\n", "line 3: an earlier row"},
        {HEADER "a;zone;time;t;1;1;;9..1=1\n", "histogram is damaged"},
        {HEADER "a;zone;time;t;1;1;;;more\n", "9 cells"},
        {HEADER "a;zome;time;t;1;1;;\n", "its kind"},
        {HEADER "\"a;zone\n\n", "line 2: a quotation mark"},
        {"count;" HEADER, "two columns named “count”"},
        {"\xFF\xFEp", "not UTF-8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(prof_csv_import_text(cases[i][0], strlen(cases[i][0]), NULL, &error));
        assert_contains(error->message, cases[i][1]);
    }
}

static void test_a_huge_file_is_refused_and_reading_can_be_cancelled(void)
{
    g_autoptr(GError) error = NULL, cancelled = NULL;
    g_assert_true(g_file_set_contents("huge.csv", "", 0, NULL));
    g_assert_no_errno(truncate("huge.csv", ((off_t)PROF_LARGEST_CSV_MIB << 20) + 1));
    g_assert_null(prof_csv_import("huge.csv", NULL, &error));
    g_assert_cmpstr(error->message, ==, "Cannot read “huge.csv”: it is larger than 256 MiB");

    g_autoptr(ProfJob) job = prof_job_new("");
    prof_job_cancel(job);
    g_assert_null(prof_csv_import_text(HEADER, strlen(HEADER), job, &cancelled));
    g_assert_error(cancelled, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/import/round-trip", test_a_saved_snapshot_gives_its_figures_back);
    test_add("/import/returned-forms", test_returned_forms_read_like_the_clean_one);
    test_add("/import/refusals", test_a_refusal_names_the_line_and_the_cause);
    test_add("/import/limits", test_a_huge_file_is_refused_and_reading_can_be_cancelled);
    return g_test_run();
}
