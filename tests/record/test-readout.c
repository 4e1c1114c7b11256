/* prof_query(), prof_print() and PROF_PRINT. */
#include "support/inspect.h"
#include "support/program.h"

#include <errno.h>
#include <math.h>
#include <prof.h>
#include <pty.h>
#include <unistd.h>

static ProfStats query(const char *path, const char *metric)
{
    ProfStats stats;
    g_assert_cmpint(prof_query(path, metric, &stats, sizeof stats), ==, 0);
    return stats;
}

static void assert_no_match(const char *path, const char *metric)
{
    ProfStats stats = {.count = 1};
    errno = EDOM;
    g_assert_cmpint(prof_query(path, metric, &stats, sizeof stats), ==, -ENOENT);
    g_assert_true(stats.count == 0 && errno == EDOM);
}

static gpointer record_spans(gpointer ns)
{
    PROF_SCOPE("frame");
    PROF_SCOPE("a/b\\c");
    prof_items(2);
    prof_record("span", GPOINTER_TO_UINT(ns));
    prof_record("span", 3 * GPOINTER_TO_UINT(ns));
    return NULL;
}

SCENARIO(queries)
{
    record_spans(GUINT_TO_POINTER(10));
    g_thread_join(g_thread_new("other", record_spans, GUINT_TO_POINTER(30)));
    prof_iteration();
    ProfStats span = query("frame/a\\/b\\\\c/span", NULL);
    g_assert_true(span.count == 4 && span.total == 160 && span.min == 10 && span.max == 90);
    g_assert_true(span.mean == 40 && span.trimmed_mean == 30 && span.p50 == 30 && span.p99 == 90);
    g_assert_true(span.stddev == 30 && isnan(span.self) && isnan(span.open) && span.exact == 1);
    g_assert_true(query("frame/a\\/b\\\\c/span", "iteration_time").min == 40);

    ProfStats frame = query("frame", "time"), inner = query("frame/a\\/b\\\\c", NULL);
    g_assert_true(frame.self == frame.total - inner.total && frame.open == 0 && inner.items == 4);
    assert_no_match("span", NULL);
    assert_no_match("frame", "cpu_time");
    assert_no_match("frame/a/b", NULL);
    assert_no_match("", NULL);
    assert_no_match("./", NULL);
    g_autofree char *huge = g_strnfill(100000, 'x');
    assert_no_match(huge, NULL);

    PROF_SCOPE("frame");
    g_assert_cmpuint(query("./a\\/b\\\\c/span", NULL).count, ==, 4);
    g_assert_true(query("./", NULL).open > 0);
    PROF_SCOPE("\xff");
    ProfStats open = query("frame/\xff", NULL);
    g_assert_true(open.count == 0 && open.total == 0 && isnan(open.mean));

    prof_record("twin", 5);
    prof_begin("twin");
    prof_end("twin");
    g_assert_false(isnan(query("./twin", NULL).self));

    uint64_t older[2] = {0, 77}, newer[32] = {[31] = 77};
    g_assert_cmpint(prof_query("frame", NULL, (ProfStats *)older, sizeof *older), ==, 0);
    g_assert_cmpint(prof_query("frame", NULL, (ProfStats *)newer, sizeof newer), ==, 0);
    g_assert_true(older[0] == 2 && older[1] == 77 && newer[0] == 2 && newer[31] == 0);
    g_assert_cmpint(prof_query(NULL, NULL, &open, sizeof open), ==, -EINVAL);
}

static void test_a_query_sums_one_path_over_tracks(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("queries", NULL);
    assert_losses(snapshot, "");
}

static uint64_t blocks;

static uint64_t read_blocks(void *unused G_GNUC_UNUSED)
{
    return blocks;
}

static void record_known(void)
{
    prof_describe("second", "An \033escape");
    prof_instrument_add("heap", "blocks", read_blocks, NULL);
    for (uint64_t i = 1; i <= 4; i++) {
        prof_begin("outer");
        prof_items(10);
        prof_record("first", 1000 * i);
        prof_begin("second");
        prof_note("a note");
        blocks += i * i;
        prof_end("second");
        prof_end("outer");
        prof_counter("level", (double)i / -4);
        prof_iteration();
    }
}

static char *print_to_text(unsigned flags)
{
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    g_assert_cmpint(prof_print(stream, flags), ==, 0);
    fclose(stream);
    return text;
}

SCENARIO(prints)
{
    record_known();
    g_autofree char *tree = print_to_text(0);
    assert_matches(tree,
                   " items +per item +iter min +iter mean +iter max +heap in blocks +name .*\n"
                   " +4 .* 40 .* 30   outer.*\n"
                   " +4 +10.0 µs +- +- +1.00 µs +2.50 µs +4.00 µs .* +250 ns +1.00 µs +2.50 µs "
                   "+4.00 µs +- +first .span.\n"
                   ".* 30 +second \\* .*.slowest with a note, .*: a note. - An .x1Bescape$");
    assert_matches(tree, "main, counters\n.*\n +4 +-2.5 +-1 +-0.625 +-0.25 +0.2795 +-1 +level$");

    g_autofree char *deviations = print_to_text(PROF_PRINT_STDDEV);
    assert_matches(deviations, "of parent .* stddev .* heap in blocks +min +trimmed +max .*\n"
                               ".* 30 +1 +6.5 +16 +outer.*\n.* 4.00 µs +1.12 µs .* first ");
    g_autofree char *flat = print_to_text(PROF_PRINT_FLAT);
    assert_matches(flat, "^All threads: (.*\n)+.*[^ ]   first ");
    g_assert_null(strchr(flat, '*'));
    g_assert_cmpint(prof_print(NULL, 4), ==, -EINVAL);

    int ends[2];
    g_assert_true(pipe(ends) == 0 && close(ends[0]) == 0);
    FILE *broken = fdopen(ends[1], "w");
    setvbuf(broken, NULL, _IONBF, 0);
    g_assert_cmpint(prof_print(broken, 0), ==, -EPIPE);
}

static void test_a_printed_report_has_every_kind_of_figure(void)
{
    g_autoptr(Program) program = program_start("prints", "PROF_PRINT=1");
    g_autofree char *at_exit = program_finish(program);
    assert_matches(at_exit, "exited after (.*\n)+.* second \\* ");
}

static char *print_to_terminal(void)
{
    int screen, terminal;
    g_assert_no_errno(openpty(&screen, &terminal, NULL, NULL, NULL));
    FILE *stream = fdopen(terminal, "w");
    g_assert_cmpint(prof_print(stream, 0), ==, 0);
    fclose(stream);
    GString *text = g_string_new(NULL);
    for (char c; read(screen, &c, 1) == 1;)
        g_string_append_c(text, c);
    close(screen);
    return g_string_free(text, FALSE);
}

SCENARIO(colours)
{
    prof_begin("outer");
    prof_begin("leaf");
    g_autofree char *coloured = print_to_terminal();
    assert_contains(coloured, "  outer [open");
    assert_contains(coloured, "  \033[1;32mleaf\033[m");
    g_setenv("NO_COLOR", "1", TRUE);
    g_autofree char *plain = print_to_terminal();
    assert_contains(plain, "    leaf *");
    g_assert_null(strchr(plain, '\033'));
}

static void test_leaves_are_coloured_on_a_terminal_unless_refused(void)
{
    g_autoptr(Program) program = program_start("colours", "TERM=xterm NO_COLOR=");
    program_finish_quietly(program);
}

SCENARIO(is_off)
{
    record_known();
    prof_span_end(prof_span_begin("span"));
    prof_pause();
    prof_resume();
    prof_reset();
    g_assert_cmpint(prof_instrument_remove("heap"), ==, 0);
    g_assert_cmpint(prof_print(NULL, 0), ==, 0);
    assert_no_match("outer", NULL);
}

static void test_when_off_every_call_is_silent(void)
{
    g_autoptr(Program) program = program_start("is_off", "PROF_OFF=1 PROF_PRINT=1");
    program_finish_quietly(program);
    g_assert_false(g_file_test("segments", G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/readout/a-query-sums-one-path-over-tracks", test_a_query_sums_one_path_over_tracks);
    test_add("/readout/a-printed-report-has-every-kind-of-figure",
             test_a_printed_report_has_every_kind_of_figure);
    test_add("/readout/leaves-are-coloured-on-a-terminal-unless-refused",
             test_leaves_are_coloured_on_a_terminal_unless_refused);
    test_add("/readout/when-off-every-call-is-silent", test_when_off_every_call_is_silent);
    return g_test_run();
}
