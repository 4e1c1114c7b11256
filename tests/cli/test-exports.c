/* prof-cli's traces, folded stacks, diff and --watch. tests/elsewhere has their outside readers. */
#include "core/formats/export.h"
#include "support/cli.h"
#include "support/inspect.h"
#include "support/json.h"
#include "support/recording.h"

#include <locale.h>
#include <prof.h>
#include <pty.h>
#include <sys/wait.h>

static Json *read_json(const char *path)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return json_parse(text);
}

static gint64 count_events(Json *trace, const char *phase, const char *name)
{
    Json *events = json_member(trace, "traceEvents", yajl_t_array);
    gint64 count = 0;
    for (guint i = 0; i < json_length(events); i++) {
        Json *event = json_element(events, i);
        count += g_str_equal(json_text(event, "ph"), phase) &&
                 g_str_equal(json_text(event, "name"), name);
    }
    return count;
}

static gint64 summary_of(Json *trace, const char *key)
{
    return (gint64)json_number(json_member(trace, "otherData", yajl_t_object), key);
}

static void assert_succeeds(const char *arguments)
{
    g_auto(Result) result = cli(arguments);
    g_assert_cmpstr(result.status ? result.errors : "", ==, "");
}

static void test_a_trace_has_every_kind_of_event(void)
{
    g_ptr_array_unref(record_awkward_segments());
    assert_succeeds("report segments \"$G_TEST_SRCDIR/formats/v1-opencl.profseg\" -o all.json -o "
                    "all.folded -o all.csv");
    g_autoptr(Json) trace = read_json("all.json");
    g_assert_cmpint(count_events(trace, "X", "=formula"), ==, 100);
    g_assert_cmpint(count_events(trace, "X", "a/b\\, \"c\" é"), ==, 1);
    g_assert_cmpint(count_events(trace, "b", " line\\x0Abreak "), ==, 100);
    g_assert_cmpint(count_events(trace, "C", "'level"), ==, 100);
    g_assert_cmpint(count_events(trace, "i", "one\\x09in ten"), ==, 10);
    g_assert_cmpint(count_events(trace, "M", "process_name"), ==, 3);
    g_autoptr(GPtrArray) rows = csv_read("all.csv");
    uint64_t commands = csv_sum_of_counts(rows, "kernel") + csv_sum_of_counts(rows, "transfer") +
                        csv_sum_of_counts(rows, "command");
    g_assert_cmpuint(commands, >, 0);
    g_assert_cmpint(count_events(trace, "s", "enqueue"), ==, commands);
    g_assert_cmpint(count_events(trace, "f", "enqueue"), ==, commands);
    g_assert_cmpint(summary_of(trace, "missed_events"), ==, 0);

    g_autofree char *folded = NULL;
    g_assert_true(g_file_get_contents("all.folded", &folded, NULL, NULL));
    assert_contains(folded, "worker;work: hard_2 ");
    assert_contains(folded, "\n(losses);end without begin (1) 0\n");
    g_assert_null(strstr(folded, "wide"));
    assert_refused("report all.csv -f trace", 2, "A trace needs events");
}

SCENARIO(saves_in_its_locale)
{
    setlocale(LC_NUMERIC, "");
    g_assert_cmpstr(prof_format_duration(1500).text, ==, "1,50 µs");
    g_autofree char *path = g_build_filename(g_getenv("G_TEST_SRCDIR"), "formats", "v1.prof", NULL);
    g_autoptr(ProfHistory) history = prof_history_new();
    g_autoptr(ProfSnapshot) snapshot =
        prof_load_one(path, &(ProfLoadOptions){.history = history}, NULL);
    ProfExport what = {.snapshot = snapshot, .history = history};
    g_assert_true(prof_export_save(&what, prof_format_by_name("tree", NULL), "german.txt", NULL));
    g_assert_true(prof_export_save(&what, prof_format_by_name("trace", NULL), "german.json", NULL));
}

/* As the viewer does. */
static void test_saved_files_ignore_a_comma_locale(void)
{
    g_autoptr(Program) compiler = program_start_command(
        (const char *[]){"localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./de_DE", NULL}, NULL);
    program_finish_quietly(compiler);
    g_autoptr(Program) saver = program_start("saves_in_its_locale", "LOCPATH=. LC_ALL=de_DE");
    program_finish_quietly(saver);
    assert_succeeds("report \"$G_TEST_SRCDIR/formats/v1.prof\" -o plain.txt -o plain.json");
    g_assert_true(g_spawn_command_line_sync(
        "sh -c 'sed \"/^No findings/,+1d\" plain.txt | cmp - german.txt && "
        "cmp plain.json german.json && touch same'",
        NULL, NULL, NULL, NULL));
    g_assert_true(g_file_test("same", G_FILE_TEST_EXISTS));
}

/* Many times what its ring holds, and slowly enough to be followed only in part. */
SCENARIO(outruns_its_ring)
{
    PROF_SCOPE("whole run");
    for (int burst = 0; burst < 20; burst++) {
        for (int i = 0; i < 1000; i++) {
            PROF_SCOPE("step");
        }
        g_usleep(20000);
    }
}

static void test_run_streams_a_trace_and_counts_what_it_missed(void)
{
    g_auto(Result) small = cli_with(
        "PROF_RING=4K", "run -o small.json -o small.prof -- \"$0\" --scenario outruns_its_ring");
    g_autoptr(Json) trace = read_json("small.json");
    gint64 events = count_events(trace, "X", "step") + count_events(trace, "X", "whole run");
    g_assert_cmpint(events, >, 256);
    g_assert_cmpint(summary_of(trace, "events"), ==, events);
    g_assert_cmpint(summary_of(trace, "missed_events"), ==, 20001 - events);
    g_assert_cmpint(count_events(trace, "i", "events missed"), >, 0);
    g_autofree char *message =
        g_strdup_printf("small.json has %ld events and missed %ld", events, 20001 - events);
    assert_contains(small.errors, message);
    g_auto(Result) saved = cli("report small.prof");
    assert_contains(saved.out, " 20000 ");

    g_auto(Result) two = cli("run -o 'part-%p.json' -o both.json -- sh -c '\"$0\" --scenario "
                             "outruns_its_ring; \"$0\" --scenario outruns_its_ring' \"$0\"");
    assert_contains(two.errors, "both.json has 40002 events and missed 0");
    g_auto(GStrv) parts = g_strsplit(two.errors, ".json has 20001 events and missed 0", -1);
    g_assert_cmpuint(g_strv_length(parts), ==, 3);
    assert_refused("run -f trace -- true", 2, "run needs a file");
}

SCENARIO(known_times)
{
    uint64_t jitter = g_ascii_strtoull(g_getenv("JITTER"), NULL, 10);
    gboolean is_new = g_getenv("IS_NEW") != NULL;
    prof_thread_name(is_new ? "renamed" : "main");
    for (uint64_t i = 0; i < 100; i++) {
        prof_record("slower", (is_new ? 12000 : 10000) + i + jitter);
        prof_record("much slower", (is_new ? 90000 : 60000) + i + jitter);
        prof_record("faster", (is_new ? 5000 : 10000) + i + jitter);
        prof_record("noisy", 1000 + 10 * jitter + (is_new ? 200 : 0));
        prof_record(is_new ? "added" : "removed", 50);
    }
}

static void record_folders(void)
{
    g_assert_true(g_mkdir_with_parents("base", 0700) == 0 &&
                  g_mkdir_with_parents("new", 0700) == 0);
    for (int i = 0; i < 6; i++) {
        g_autofree char *settings =
            g_strdup_printf("JITTER=%d PROF_CSV=%s/%d.csv%s", i / 2 * 30, i % 2 ? "new" : "base",
                            i / 2, i % 2 ? " IS_NEW=1" : "");
        g_autoptr(Program) program = program_start("known_times", settings);
        program_finish_quietly(program);
    }
}

static void test_diff_lists_changes_and_gates(void)
{
    record_folders();
    g_auto(Result) failed = cli("diff base new --fail-above 10");
    g_assert_cmpint(failed.status, ==, 1);
    g_assert_true(g_pattern_match_simple(
        "*3 base runs and 3 new*Slower, by more than 10%*+3.00 ms*+49.9%* much slower *+19.8%* "
        "slower *"
        "inconclusive* noisy *Faster*-49.6%* faster *New* added *Gone* removed *Failed: 2 *",
        failed.out));
    assert_succeeds("diff base new");
    assert_succeeds("diff base new --fail-above 60%");
    assert_succeeds("diff base new --fail-above 10 --only 'f*' --only noisy");
    assert_succeeds("diff base new --fail-above 30 --only slower --min-time 1ms --stat p99");
    assert_succeeds("diff base new --fail-above 0 --stat count");
    assert_succeeds("diff base/0.csv base/0.csv --fail-above 0");
    assert_refused("diff base new --only nothing", 2, "No path or name matches --only “nothing”");
    assert_refused("diff base new --only added", 2, "no path in common");
    assert_refused("diff base \"$G_TEST_SRCDIR/formats/v1.prof\"", 2,
                   "no path with finished calls in common");
    assert_refused("diff base", 2, "needs two");
    assert_refused("diff base nowhere/", 2, "There is no file “nowhere/”");
    assert_refused("diff base new --fail-above ten", 2, "takes a percentage");
    assert_refused("diff base new --min-time 3days", 2, "takes a time");
    assert_refused("diff base new --stat median", 2, "p999 or open, not “median”");
    assert_refused("diff base new -f csv", 2, "text, json or markdown, not “csv”");
    assert_refused("diff base new --metric bytes", 2, "BASE did not record the metric “bytes”");
    g_assert_true(g_file_set_contents("new/empty.csv", "path,kind,metric,count,total\n", -1, NULL));
    assert_refused("diff base new", 2, "“new/empty.csv” recorded nothing");
}

SCENARIO(odd_names)
{
    gboolean is_new = g_getenv("IS_NEW") != NULL;
    for (uint64_t i = 0; i < 100; i++) {
        prof_record("a|`<b>\"\033", (is_new ? 4480000 : 1000));
        prof_record("@all *of* you", (is_new ? 1000 : 4480000));
    }
    if (is_new)
        raise(SIGKILL);
}

static void test_diff_writes_json_and_markdown_and_keeps_names_as_text(void)
{
    g_auto(Result) base = cli("run -o base.csv -- \"$0\" --scenario odd_names");
    g_auto(Result) new = cli_with("IS_NEW=1", "run -o new.csv -- \"$0\" --scenario odd_names");
    g_assert_true(base.status == 0 && new.status == 128 + SIGKILL);
    g_auto(Result) text = cli("diff base.csv new.csv --fail-above 10 --stat mean --stat max");
    g_assert_true(g_pattern_match_simple("*10% (mean)*×4480*a|`<b>\"\\x1B*10% (max)*Faster*÷4480*"
                                         "Failed: a process died in 1 of 1 new run*; and 1 rose*",
                                         text.out));

    g_auto(Result) markdown = cli("diff base.csv new.csv --fail-above 10 -f markdown");
    g_assert_cmpint(markdown.status, ==, 1);
    g_assert_true(g_str_has_prefix(markdown.out, "**Failed: "));
    assert_contains(markdown.out,
                    "| <code>a&#124;&#96;&#60;b&#62;\"&#92;x1B</code> (span) | +448 ms |");
    assert_contains(markdown.out, "| `@all *of* you` (span) | -448 ms |");

    g_auto(Result) json = cli("diff base.csv new.csv --fail-above 10 -f json");
    g_assert_cmpint(json.status, ==, 1);
    g_autoptr(Json) node = json_parse(json.out);
    Json *top = node, *first = json_element(json_member(top, "series", yajl_t_array), 0),
         *mean = json_member(json_member(first, "figures", yajl_t_object), "mean", yajl_t_object);
    json_member(top, "failed", yajl_t_true);
    json_member(top, "new_deaths", yajl_t_true);
    g_assert_cmpstr(json_text(first, "path"), ==, "a|`<b>\"\\x1B");
    g_assert_cmpstr(json_text(first, "verdict"), ==, "regressed");
    g_assert_cmpfloat(json_number(mean, "change"), ==, 4479);
}

static void test_a_folder_of_ranks_is_one_run(void)
{
    g_assert_no_errno(g_mkdir_with_parents("jobs/first", 0700));
    g_assert_no_errno(g_mkdir_with_parents("jobs/second", 0700));
    for (int i = 0; i < 4; i++) {
        g_autofree char *settings = g_strdup_printf("JITTER=1 PMI_RANK=%d PROF_CSV=jobs/%s/%%r.csv",
                                                    i % 2, i / 2 ? "first" : "second");
        g_autoptr(Program) program = program_start("known_times", settings);
        program_finish_quietly(program);
    }
    g_auto(Result) result = cli("diff jobs jobs/first");
    assert_contains(result.out, "2 base runs and 1 new");
    assert_contains(result.out, "have runs in common");
    assert_succeeds("report jobs/first jobs/second -o 'jobs/%r-%p.csv'");
    assert_refused("diff jobs jobs/first", 2, "the ranks of more than one job");
}

SCENARIO(counts_up)
{
    for (int i = 0; i < 2; i++) {
        for (int call = 0; call < 111; call++)
            prof_record("tick\033[2J", 1000);
        checkpoint();
    }
}

static void read_until(int screen, GString *shown, const char *text)
{
    for (char bytes[4096]; !strstr(shown->str, text);) {
        ssize_t length = read(screen, bytes, sizeof bytes);
        g_assert_cmpint(length, >, 0);
        g_string_append_len(shown, bytes, length);
    }
}

static void test_watch_redraws_until_the_program_ends(void)
{
    g_autoptr(Program) program = program_start("counts_up", NULL);
    program_await_checkpoint(program);
    int screen, status;
    pid_t watcher = forkpty(&screen, NULL, NULL, &(struct winsize){.ws_row = 24, .ws_col = 80});
    if (watcher == 0) {
        execlp("env", "env", "TERM=xterm", getenv("TEST_CLI"), "report", "--watch", "test-exports",
               NULL);
        _exit(127);
    }
    g_autoptr(GString) shown = g_string_new(NULL);
    read_until(screen, shown, " 111 ");
    program_continue(program);
    read_until(screen, shown, " 222 ");
    program_continue(program);
    read_until(screen, shown, "exited after");
    g_assert_true(waitpid(watcher, &status, 0) == watcher && status == 0);
    g_assert_true(g_pattern_match_simple("\033[?1049h* 111 *\033[H* 222 *\033[?1049l*exited after*",
                                         shown->str));
    g_assert_null(strstr(shown->str, "\033[2J"));
    close(screen);
    assert_refused("report --watch \"$G_TEST_SRCDIR/formats/v1.csv\"", 2, "is a saved file");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/exports/a-trace-has-every-kind-of-event", test_a_trace_has_every_kind_of_event);
    test_add("/exports/run-streams-a-trace-and-counts-what-it-missed",
             test_run_streams_a_trace_and_counts_what_it_missed);
    test_add("/exports/diff-lists-changes-and-gates", test_diff_lists_changes_and_gates);
    test_add("/exports/a-folder-of-ranks-is-one-run", test_a_folder_of_ranks_is_one_run);
    test_add("/exports/watch-redraws-until-the-program-ends",
             test_watch_redraws_until_the_program_ends);
    test_add("/exports/saved-files-ignore-a-comma-locale", test_saved_files_ignore_a_comma_locale);
    test_add("/exports/diff-writes-json-and-markdown-and-keeps-names-as-text",
             test_diff_writes_json_and_markdown_and_keeps_names_as_text);
    return g_test_run();
}
