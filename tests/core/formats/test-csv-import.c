/* Reading a CSV snapshot back, as it was saved and as people return it. */
#include "core/formats/csv/csv-import.h"
#include "core/formats/csv/csv-row.h"
#include "core/formats/csv/dates.h"
#include "core/range/timed-snapshot.h"
#include "support/inspect.h"
#include "support/recording.h"

#include <math.h>
#include <prof.h>

static ProfSnapshot *import(const char *text, char **notice)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    ProfSnapshot *snapshot = prof_csv_import(text, strlen(text), notices, NULL, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(notices->len, ==, notice != NULL);
    if (notice)
        *notice = g_strdup(notices->pdata[0]);
    return snapshot;
}

static void assert_saved_as(const char *text, const char *expected)
{
    g_autoptr(ProfSnapshot) read = import(text, NULL);
    g_autofree char *again = dup_as("csv", read);
    g_assert_cmpstr(again, ==, expected);
}

static void assert_round_trip(const ProfSnapshot *snapshot)
{
    g_autofree char *saved = dup_as("csv", snapshot);
    assert_saved_as(saved, saved);
}

static void test_saving_again_gives_the_same_file(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_awkward_and_kernels();
    assert_round_trip(snapshot);

    g_autofree char *saved = dup_as("csv", snapshot);
    g_autoptr(ProfSnapshot) read = import(saved, NULL);
    g_autofree char *got = dup_as("folded", read), *expected = dup_as("folded", snapshot);
    g_assert_cmpstr(got, ==, expected);
}

SCENARIO(in_two_halves)
{
    PROF_SCOPE("all along");
    for (uint64_t i = 0; i < 2000; i++) {
        PROF_SCOPE("step");
        prof_record("span", i * i);
        if (i % 1000 == 500)
            checkpoint();
    }
}

static void test_a_range_with_open_zones_survives_too(void)
{
    g_autoptr(Program) program = program_start("in_two_halves", NULL);
    program_await_checkpoint(program);
    g_autoptr(ProfSnapshot) first = program_read(program);
    ProfCheckpoint *mark = prof_checkpoint_new(first, 0);
    program_continue(program);
    program_await_checkpoint(program);
    g_autoptr(ProfTimedSnapshot) whole =
        prof_timed_snapshot_new(program_read(program), (ProfInterval){0, 1});
    g_autoptr(ProfTimedSnapshot) range = prof_timed_snapshot_since(whole, mark);
    assert_round_trip(whole->snapshot);
    assert_round_trip(range->snapshot);
    prof_checkpoint_unref(mark);
}

typedef struct {
    char separator, decimal_mark;
    gboolean is_reversed, shouts, pads_whole_numbers;
    const char *digit_group, *above, *row_end, *date_format;
    const char *dropped; /* such as " min max " */
} Form;

static void append_number(GString *out, const char *cell, const Form *form)
{
    size_t whole = strspn(cell, "0123456789");
    for (size_t i = 0; cell[i]; i++) {
        if (form->digit_group && i > 0 && i < whole && (whole - i) % 3 == 0 && !strchr(cell, 'e'))
            g_string_append(out, form->digit_group);
        g_string_append_c(out, cell[i] == '.' && form->decimal_mark ? form->decimal_mark : cell[i]);
    }
    if (form->pads_whole_numbers && whole > 0 && !cell[whole])
        g_string_append(out, form->decimal_mark ? ",000" : ".000");
}

static void append_cell(GString *out, GHashTable *row, ProfCsvColumn column, const Form *form)
{
    const char *cell =
        row ? g_hash_table_lookup(row, prof_csv_titles[column]) : prof_csv_titles[column];
    g_autoptr(GString) text = g_string_new(NULL);
    if (row && prof_csv_is_figure(column)) {
        append_number(text, cell, form);
    } else if (row && column == PROF_CSV_TAKEN_AT && form->date_format) {
        g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(cell, NULL);
        g_autofree char *spelled = g_date_time_format(date, form->date_format);
        g_string_append(text, spelled);
    } else {
        g_string_append(text, cell);
    }
    if (form->shouts && (!row || column == PROF_CSV_KIND || column == PROF_CSV_STATE))
        g_string_ascii_up(text);
    g_string_replace(text, "\"", "\"\"", 0);
    g_string_append_printf(
        out,
        strpbrk(text->str, (char[]){form->separator, '"', '\n', '\r', 0}) ? "\"%s\"%c" : "%s%c",
        text->str, form->separator);
}

/* With a column of the user's own at the end. */
static char *resave(const GPtrArray *rows, const Form *form)
{
    GString *out = g_string_new(form->above);
    for (guint i = 0; i <= rows->len; i++) {
        for (ProfCsvColumn each = 0; each < PROF_CSV_COLUMNS; each++) {
            ProfCsvColumn column = form->is_reversed ? PROF_CSV_COLUMNS - 1 - each : each;
            g_autofree char *word = g_strdup_printf(" %s ", prof_csv_titles[column]);
            if (!form->dropped || !strstr(form->dropped, word))
                append_cell(out, i > 0 ? rows->pdata[i - 1] : NULL, column, form);
        }
        g_string_append_printf(out, "%s%s", i > 0 ? "ok" : "my remarks",
                               form->row_end ? form->row_end : "\n");
    }
    return g_string_free(out, FALSE);
}

static GPtrArray *record_rows(char **clean)
{
    g_autoptr(ProfSnapshot) snapshot = record_awkward_and_kernels();
    *clean = dup_as("csv", snapshot);
    g_assert_true(g_file_set_contents("clean.csv", *clean, -1, NULL));
    return csv_read("clean.csv");
}

static void test_resaved_forms_give_the_clean_file_back(void)
{
    static const Form forms[] = {
        {',', .above = "\xEF\xBB\xBF", .row_end = "\r\n,,,,\r\n",
         .date_format = "%Y-%m-%d %H:%M:%S"},
        {';', ',', .above = "sep=;\nRun 7; after the fix\n\n", .date_format = "%d.%m.%Y %H:%M:%S"},
        {';', ',', .digit_group = ".", .shouts = TRUE, .date_format = "%e %B %Y, %T"},
        {',', ',', .digit_group = "\u202F", .is_reversed = TRUE, .row_end = "\r"},
        {',', .digit_group = ",", .date_format = "%b %d, %Y %I:%M:%S %p"},
        {'\t', .is_reversed = TRUE, .row_end = "\n\n", .date_format = "%Y/%m/%d %T"},
        {'\t', .pads_whole_numbers = TRUE},
        {';', ',', .pads_whole_numbers = TRUE},
        {',', .dropped = " self "},
    };
    g_autofree char *clean = NULL;
    g_autoptr(GPtrArray) rows = record_rows(&clean);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *text = resave(rows, &forms[i]);
        g_test_message("form %zu", i);
        assert_saved_as(text, clean);
    }
}

static void add_up(const ProfSnapshot *snapshot, uint64_t *calls, long double *time)
{
    for (const ProfNode *node = snapshot->tracks->top; node; node = prof_node_next(node)) {
        *calls += node->figures->count;
        *time += (long double)node->figures->total;
    }
}

static void test_any_one_column_can_be_dropped(void)
{
    g_autofree char *clean = NULL;
    g_autoptr(GPtrArray) rows = record_rows(&clean);
    g_autoptr(ProfSnapshot) whole = import(clean, NULL);
    uint64_t all_calls = 0;
    long double all_time = 0;
    add_up(whole, &all_calls, &all_time);
    for (ProfCsvColumn column = 0; column < PROF_CSV_COLUMNS; column++) {
        g_autofree char *word = g_strdup_printf(" %s ", prof_csv_titles[column]), *notice = NULL;
        g_autofree char *text = resave(rows, &(Form){',', .dropped = word});
        g_test_message("without%s", word);
        if (column == PROF_CSV_METRIC)
            continue; /* see the refusals */
        g_autoptr(ProfSnapshot) read =
            import(text, column == PROF_CSV_PATH || column == PROF_CSV_KIND ? &notice : NULL);
        uint64_t calls = 0;
        long double time = 0;
        add_up(read, &calls, &time);
        g_assert_cmpuint(calls, ==, all_calls);
        g_assert_true(column == PROF_CSV_TOTAL ? fabsl(time - all_time) < all_calls
                                               : time == all_time);
        assert_round_trip(read);
    }
}

#define HEADER "path;kind;metric;track;count;total;self;min;max;mean;stddev;p50;histogram\n"

static void test_what_was_removed_is_unknown(void)
{
    g_autoptr(ProfSnapshot) read =
        import(HEADER "a;zone;time;t;4;1000;300;;700;250;;90;\n"
                      "a;zone;time;t #2;1;50;50;50;50;50;0;50;50..50=1\n"
                      "a/kept;zone;time;t;1;200;200;200;200;200;0;200;200..203=1\n",
               NULL);
    const ProfNode *own = node_at(read->tracks, "t/a");
    g_assert_cmpstr(prof_statistic_text(own, PROF_STAT_MIN).text, ==, "?");
    g_assert_cmpstr(prof_statistic_text(own, PROF_STAT_STDDEV).text, ==, "?");
    g_assert_cmpstr(prof_statistic_text(own, PROF_STAT_P99).text, ==, "?");
    g_assert_cmpstr(prof_statistic_text(own, PROF_STAT_P50).text, ==, "90 ns");

    /* A row inside it was filtered out, and its time is still not the zone's own. */
    g_autoptr(ProfTree) tree = prof_merge_by_path(read, NULL);
    const ProfNode *merged = node_at(tree, "t/a");
    g_assert_cmpfloat(prof_statistic(merged, PROF_STAT_SELF), ==, 350);
    g_assert_cmpfloat(prof_statistic(merged, PROF_STAT_MAX), ==, 700);
    g_assert_cmpstr(prof_statistic_text(merged, PROF_STAT_MIN).text, ==, "?");
    g_assert_cmpstr(prof_statistic_text(merged, PROF_STAT_P50).text, ==, "?");
}

/* The first call of two threads' rows together, the second of which began at `date`. */
static ProfShortText merged_first(const char *date)
{
    g_autofree char *text = g_strconcat("path;kind;metric;track;count;total;p999;first;first_at\n"
                                        "a;zone;time;t;2;100;70;30;2026-01-02T03:04:05.000000500Z\n"
                                        "a;zone;time;t #2;2;100;60;40;",
                                        date, "\n", NULL);
    g_autoptr(ProfSnapshot) read = import(text, NULL);
    g_assert_cmpfloat(prof_statistic(node_at(read->tracks, "t #2/a"), PROF_STAT_FIRST), ==, 40);
    g_assert_cmpfloat(prof_statistic(node_at(read->tracks, "t #2/a"), PROF_STAT_P999), ==, 60);
    g_autoptr(ProfTree) tree = prof_merge_by_path(read, NULL);
    return prof_statistic_text(node_at(tree, "t/a"), PROF_STAT_FIRST);
}

static void test_first_calls_are_ordered_only_by_exact_dates(void)
{
    g_assert_cmpstr(merged_first("2026-01-02T03:04:05.000000501Z").text, ==, "30 ns");
    g_assert_cmpstr(merged_first("2026-01-02T03:04:05.000000499Z").text, ==, "40 ns");
    g_assert_cmpstr(merged_first("2026-01-02 04:04:05.000000499+01:00").text, ==, "40 ns");
    g_assert_cmpstr(merged_first("2026-01-02T03:04:05.000Z").text, ==, "?");
    g_assert_cmpstr(merged_first("").text, ==, "?");
}

static void test_a_rounded_total_comes_from_the_mean_and_is_not_exact(void)
{
    g_autoptr(ProfSnapshot) read =
        import(HEADER "a;zone;time;t;1000;1,23E+11;1,23E+11;;;123456789,012;;;\nSum;;;;;5\n", NULL);
    const ProfFigures *figures = node_at(read->tracks, "t/a")->figures;
    g_assert_true(figures->total == 123456789012 && figures->inexact);
}

static void test_a_file_from_r_loses_nothing(void)
{
    g_autoptr(ProfSnapshot) read =
        import("\"\",\"path\",\"kind\",\"metric\",\"count\",\"total\",\"self\",\"mean\",\"rank\","
               "\"location\"\n"
               "\"1\",\"NA\",\"span\",\"time\",1e+05,1.2e+08,NA,1200,NA,NA\n",
               NULL);
    const ProfNode *node = node_at(read->tracks, "(unknown)/NA");
    g_assert_true(node->figures->count == 100000 && node->figures->total == 120000000);
    g_assert_true(!node->figures->inexact && !prof_node_fields(node).location &&
                  read->runs->rank == -1);
}

static int compare_totals(gconstpointer a, gconstpointer b)
{
    return strcmp(g_hash_table_lookup(*(GHashTable *const *)a, "total"),
                  g_hash_table_lookup(*(GHashTable *const *)b, "total"));
}

static int compare_lines(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static char *dup_sorted_lines(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    qsort(lines, g_strv_length(lines), sizeof *lines, compare_lines);
    return g_strjoinv("\n", lines);
}

static void test_sorted_rows_change_only_the_order(void)
{
    g_autofree char *clean = NULL;
    g_autoptr(GPtrArray) rows = record_rows(&clean);
    g_ptr_array_sort(rows, compare_totals);
    g_autofree char *text = resave(rows, &(Form){.separator = ','});
    g_autoptr(ProfSnapshot) read = import(text, NULL);
    g_autofree char *saved = dup_as("csv", read);
    g_autofree char *got = dup_sorted_lines(saved), *expected = dup_sorted_lines(clean);
    g_assert_cmpstr(got, ==, expected);
}

static void assert_cuts_are_refused(const char *clean)
{
    const char *row = strstr(clean, "\nspan,span,time,") + 1, *end = strstr(row, "\r\n");
    const char *last_cell = g_strrstr_len(row, end - row, ",") + 1;
    for (const char *cut = row + strlen("span,s"); cut < end; cut += 1 + (cut + 1 == last_cell)) {
        g_autofree char *part = g_strndup(clean, (size_t)(cut - clean));
        g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
        g_assert_null(prof_csv_import(part, strlen(part), notices, NULL, NULL));
    }
}

static void test_rows_above_the_header_count_and_a_cut_is_noticed(void)
{
    for (const char *const *name = (const char *[]){"v1.csv", "v2.csv", NULL}; *name; name++) {
        g_autofree char *stored = NULL;
        g_assert_true(g_file_get_contents(g_test_get_filename(G_TEST_DIST, "formats", *name, NULL),
                                          &stored, NULL, NULL));
        g_autoptr(ProfSnapshot) whole = import(stored, NULL);
        g_autofree char *clean = dup_as("csv", whole), *sorted = dup_sorted_lines(stored);
        g_autoptr(ProfSnapshot) read = import(sorted, NULL);
        g_autofree char *saved = dup_as("csv", read), *again = dup_sorted_lines(saved);
        g_autofree char *expected = dup_sorted_lines(clean);
        g_assert_cmpstr(again, ==, expected);

        g_autoptr(GString) edited = g_string_new(stored);
        const char *second_row_end = strstr(strchr(stored, '\n'), "\r\n");
        g_string_insert(edited, second_row_end - stored, ",look here");
        assert_saved_as(edited->str, clean);
        g_string_replace(g_string_assign(edited, stored), "\r\n", ";;\r\n", 0);
        assert_saved_as(edited->str, clean);
        assert_cuts_are_refused(stored);
    }
}

static void test_a_date_that_could_be_two_is_kept_as_written(void)
{
    const uint64_t christmas = UINT64_C(1798191000) * 1000000000;
    static const char *const spellings[] = {"12/25/2026 9:30 AM", "25/12/26 09:30",
                                            "2026-12-25T10:30:00+01:00", "46381,3958333333",
                                            "25-Dec-26 9:30"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        g_assert_cmpuint(prof_date_parse(spellings[i]), ==, christmas);
    g_assert_cmpuint(prof_date_parse("25.12.2026 10:30:00 +01:00") +
                         prof_date_parse("25.12.2026 10:30 CET"),
                     ==, 0);

    g_autofree char *notice = NULL;
    g_autoptr(ProfSnapshot) read =
        import("path,kind,metric,count,total,taken_at\na,zone,time,1,1,03/04/2026 9:30\n", &notice);
    assert_contains(notice, "line 2: “03/04/2026 9:30” is not clearly");
    g_autofree char *saved = dup_as("csv", read);
    assert_contains(saved, ",03/04/2026 9:30,");
}

static void test_a_refusal_names_the_line_and_the_cause(void)
{
    static const char *const cases[][2] = {
        {"", "snapshot’s header"},
        {"path,kind,metric,track\n", "no column “count”, “total” or “mean”"},
        {"kind,count,total\n", "no column “path” or “name”"},
        {HEADER "\n\"a\nb\";zone;time;t;1;1\nc;zone;time;t;x;1\n",
         "line 5: in the column “count”, “x” is not"},
        {HEADER "a;zone;time;t;2;9;;;;;1,500;\n",
         "line 2: in the column “stddev”, “1,500” could have"},
        {HEADER "a;zone;time;t;-2;9\n", "not a whole number"},
        {HEADER "a;zone;time;t;2\n", "neither a “total” nor a “mean”"},
        {HEADER "a;zone;time;t;1000;1234567;;;;1234567\n", "line 2: its “mean” is not its “total”"},
        {"path,kind,metric,variant,track,run_id,count,total\na,zone,time,,t,r,1,1\na,zone,time,,t,"
         "r,1,1\n",
         "line 3: an earlier row"},
        {"path,kind,count,total\na,zone,1,1\na,zone,1,1\n", "no column “metric”"},
        {"path,kind,metric,unit,count,total\na,zone,time,ms,1,1\n", "its unit is not “ns”"},
        {HEADER "a;zone;time;t;1;1;;;;;;;9..1=1\n", "histogram is damaged"},
        {HEADER "a;zone;time;t;1;1;;;;;;;;more\n", "14 cells"},
        {HEADER "a;zome;time;t;1;1\n", "its kind"},
        {HEADER "\"a;zone\n\n", "line 2: a quotation mark"},
        {"count;" HEADER, "two columns named “count”"},
        {HEADER "a;zone;time;t;10;11000;;1000;1200;1100;26377\n", "its “stddev” does not fit"},
        {HEADER "a;zone;time;t;10;11000;;1;5\n", "its “mean” does not fit"},
        {HEADER "a;;;t;1;1\n", "its kind"},
        {HEADER "caf\xE9", "line 2: it is not UTF-8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
        g_assert_null(prof_csv_import(cases[i][0], strlen(cases[i][0]), notices, NULL, &error));
        assert_contains(error->message, cases[i][1]);
    }
}

static void test_a_huge_file_is_refused_and_reading_can_be_cancelled(void)
{
    g_autoptr(GError) error = NULL, cancelled = NULL;
    g_assert_true(g_file_set_contents("file.csv", HEADER, -1, NULL));
    g_autoptr(ProfJob) job = prof_job_new("");
    g_cancellable_cancel(prof_job_get_cancellable(job));
    g_assert_null(prof_load_one("file.csv", &(ProfLoadOptions){.job = job}, &cancelled));
    g_assert_error(cancelled, G_IO_ERROR, G_IO_ERROR_CANCELLED);

    g_assert_no_errno(truncate("file.csv", ((off_t)PROF_MAX_CSV_MIB << 20) + 1));
    g_assert_null(prof_load_one("file.csv", NULL, &error));
    g_assert_cmpstr(error->message, ==, "Cannot read “file.csv”: it is larger than 256 MiB");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/import/saving-again-gives-the-same-file", test_saving_again_gives_the_same_file);
    test_add("/import/a-range-with-open-zones-survives-too",
             test_a_range_with_open_zones_survives_too);
    test_add("/import/resaved-forms-give-the-clean-file-back",
             test_resaved_forms_give_the_clean_file_back);
    test_add("/import/any-one-column-can-be-dropped", test_any_one_column_can_be_dropped);
    test_add("/import/what-was-removed-is-unknown", test_what_was_removed_is_unknown);
    test_add("/import/a-rounded-total-comes-from-the-mean-and-is-not-exact",
             test_a_rounded_total_comes_from_the_mean_and_is_not_exact);
    test_add("/import/sorted-rows-change-only-the-order", test_sorted_rows_change_only_the_order);
    test_add("/import/a-date-that-could-be-two-is-kept-as-written",
             test_a_date_that_could_be_two_is_kept_as_written);
    test_add("/import/a-refusal-names-the-line-and-the-cause",
             test_a_refusal_names_the_line_and_the_cause);
    test_add("/import/a-huge-file-is-refused-and-reading-can-be-cancelled",
             test_a_huge_file_is_refused_and_reading_can_be_cancelled);
    test_add("/import/a-file-from-r-loses-nothing", test_a_file_from_r_loses_nothing);
    test_add("/import/rows-above-the-header-count-and-a-cut-is-noticed",
             test_rows_above_the_header_count_and_a_cut_is_noticed);
    test_add("/csv-import/order-of-first-calls", test_first_calls_are_ordered_only_by_exact_dates);
    return g_test_run();
}
