#include "support/inspect.h"
#include "support/program.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <locale.h>
#include <prof.h>
#include <unistd.h>

static GPtrArray *save(const char *scenario, const char *settings)
{
    g_autoptr(Program) program = program_start(scenario, settings);
    program_finish_quietly(program);
    return csv_read("out.csv");
}

SCENARIO(plain)
{
    setlocale(LC_ALL, "");
    g_assert_cmpstr(localeconv()->decimal_point, ==, g_getenv("LOCPATH") ? "," : ".");
    PROF_SCOPE("outer");
    prof_record("span", 1);
    prof_record("span", 2);
    PROF_END("stray");
    g_assert_cmpint(prof_save_csv("out.csv"), ==, 0);
    g_assert_cmpint(prof_save_csv(NULL), ==, -EINVAL);
    g_assert_cmpint(prof_save_csv("."), ==, -EISDIR);
}

static void test_columns_are_as_documented(void)
{
    g_autoptr(GPtrArray) rows = save("plain", "LOCPATH= LC_ALL=C");
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents("out.csv", &text, NULL, NULL));
    g_assert_true(g_str_has_prefix(
        text, "name,kind,metric,unit,count,total,self,min,max,mean,stddev,trimmed_mean,p50,p90,p99,"
              "items,open,exact,path,variant,track,program,pid,host,rank,run_id,state,taken_at,"
              "elapsed,location,description,histogram,overhead_inside,overhead_around,"
              "overhead_instruments,threads,thread_group,clock,p999,first,first_at,"
              "zone_depth,sampled_by\r\nouter,"));
    g_assert_cmpuint(rows->len, ==, 3);
    assert_cells(rows, "outer",
                 "kind=zone metric=time unit=ns count=0 total=0 min= mean= p50= histogram= "
                 "path=outer track=main program=test-csv state=running rank= items= variant=");
    g_assert_cmpstr(csv_cell(rows, "outer", "self"), ==, csv_cell(rows, "outer", "open"));
    assert_cells(rows, "span", "path=outer/span self= open= mean=1.5 location= p999=2 first=1");
    g_assert_cmpstr(csv_cell(rows, "span", "histogram"), ==, "1..1=1 2..2=1");
    assert_cells(rows, "end without begin",
                 "kind=loss count=1 metric= total= description=stray state=running");
    g_assert_true(g_uuid_string_is_valid(csv_cell(rows, "span", "run_id")));
    g_autoptr(GDateTime) taken =
        g_date_time_new_from_iso8601(csv_cell(rows, "span", "taken_at"), NULL);
    g_assert_nonnull(taken);
}

static void test_a_comma_locale_changes_nothing(void)
{
    g_autoptr(Program) compiler = program_start_command(
        (const char *[]){"localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./de_DE", NULL}, NULL);
    program_finish_quietly(compiler);
    g_autoptr(GPtrArray) rows = save("plain", "LOCPATH=. LC_ALL=de_DE");
    assert_cells(rows, "span", "mean=1.5 stddev=0.5");
}

static const char *const awkward[][2] = {
    {"=1+1", "'=1+1"},      {"+x", "'+x"},
    {"-x", "'-x"},          {"@x", "'@x"},
    {"\t=x", "'\t=x"},      {" =x", "' =x"},
    {"'x", "''x"},          {"a,\"b\"\r\nc", "a,\"b\"\r\nc"},
    {"größe µ", "größe µ"}, {"\xFF\xC0\x80", "\\xFF\\xC0\\x80"},
};

SCENARIO(awkward_names)
{
    prof_thread_name("=thread");
    for (size_t i = 0; i < G_N_ELEMENTS(awkward); i++)
        prof_record(awkward[i][0], i);
    PROF_SCOPE("a/b");
    prof_record("c\\d", 1);
}

static void test_names_stay_text(void)
{
    g_autoptr(GPtrArray) rows = save("awkward_names", "PROF_CSV=out.csv");
    for (guint i = 0; i < G_N_ELEMENTS(awkward); i++)
        g_assert_cmpstr(g_hash_table_lookup(rows->pdata[i], "name"), ==, awkward[i][1]);
    assert_cells(rows, "'=1+1", "path='=1+1 track='=thread");
    assert_cells(rows, "c\\d", "path=a\\/b/c\\\\d");
}

SCENARIO(every_bucket)
{
    for (int row = 0; row < 50; row++)
        for (uint64_t column = 32; column < 64; column++)
            prof_record("wide", column << row);
}

static void test_a_histogram_fits_a_spreadsheet_cell(void)
{
    g_autoptr(GPtrArray) rows = save("every_bucket", "PROF_CSV=out.csv");
    const char *histogram = csv_cell(rows, "wide", "histogram");
    g_assert_cmpuint(strlen(histogram), <=, 32767);
    g_assert_true(g_str_has_prefix(histogram, "32..33=2 34..35=2 "));
    uint64_t calls = 0;
    for (const char *c = histogram; (c = strchr(c, '=')); c++)
        calls += g_ascii_strtoull(c + 1, NULL, 10);
    g_assert_cmpuint(calls, ==, 1600);
}

static void test_saving_keeps_a_link_and_its_file_mode(void)
{
    g_assert_true(g_file_set_contents("target", "old", -1, NULL));
    g_assert_no_errno(g_chmod("target", 0640));
    g_assert_no_errno(symlink("target", "out.csv"));
    g_autoptr(GPtrArray) rows = save("every_bucket", "PROF_CSV=out.csv");
    g_assert_cmpuint(rows->len, ==, 1);
    g_assert_true(g_file_test("out.csv", G_FILE_TEST_IS_SYMLINK));
    GStatBuf status;
    g_assert_no_errno(g_stat("target", &status));
    g_assert_cmpint(status.st_mode & 0777, ==, 0640);
}

SCENARIO(thirds)
{
    for (int i = 0; i < 3; i++)
        prof_record("span", i == 0 ? 2 : 1);
    prof_counter("level", -1.234);
    prof_counter("huge", 1.234e30);
}

/* With a decimal comma, a spreadsheet would read 1.333 as 1333. */
static void test_no_number_has_three_decimals(void)
{
    g_autoptr(GPtrArray) rows = save("thirds", "PROF_CSV=out.csv PROF_CLOCK=monotonic");
    assert_cells(rows, "span",
                 "mean=1.3330 stddev=0.4710 trimmed_mean=1 clock=monotonic threads=1");
    assert_cells(rows, "level", "mean=-1.2340 total=-1.2340");
    assert_cells(rows, "huge", "max=1.2340e+30");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/csv/columns-are-as-documented", test_columns_are_as_documented);
    test_add("/csv/a-comma-locale-changes-nothing", test_a_comma_locale_changes_nothing);
    test_add("/csv/names-stay-text", test_names_stay_text);
    test_add("/csv/a-histogram-fits-a-spreadsheet-cell", test_a_histogram_fits_a_spreadsheet_cell);
    test_add("/csv/saving-keeps-a-link-and-its-file-mode",
             test_saving_keeps_a_link_and_its_file_mode);
    test_add("/csv/no-number-has-three-decimals", test_no_number_has_three_decimals);
    return g_test_run();
}
