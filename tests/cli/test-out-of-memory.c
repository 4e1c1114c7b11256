/* Under a limit on memory, prof-cli gives its whole result, or a message and status 2. */
#include "support/cli.h"
#include "support/program.h"
#include "support/work.h"

#include <unistd.h>

#define MAX_KIB (512 * 1024)

SCENARIO(many_names)
{
    record_names(10000);
}

/* `arguments` is read by a shell. A limit of 0 is none. */
static Result cli_within(int kib, const char *arguments)
{
    g_autofree char *shell =
        kib ? g_strdup_printf("sh -c 'ulimit -S -v %d; exec \"$0\" \"$@\"'", kib) : g_strdup("");
    return cli_with(shell, arguments);
}

/* Below this, the dynamic loader fails before any of prof-cli runs. */
static int find_least_kib(void)
{
    static int kib = 4096;
    for (;; kib += 512) {
        g_assert_cmpint(kib, <, MAX_KIB);
        g_autofree char *script =
            g_strdup_printf("sh -c 'ulimit -v %d; \"$0\" \"$@\"; exit $?'", kib);
        g_auto(Result) result = cli_with(script, "--version");
        if (result.status == 0 || result.status == 2)
            return kib;
    }
}

/* Raises the limit step by step until the command succeeds, and returns what it gave then. */
static Result sweep(const char *arguments, void (*check_failure)(const Result *result))
{
    int failures = 0;
    for (int kib = find_least_kib(); kib < MAX_KIB; kib += kib / 6, failures++) {
        g_test_message("%d KiB: %s", kib, arguments);
        Result result = cli_within(kib, arguments);
        if (result.status == 0) {
            g_assert_cmpint(failures, >, 0);
            return result;
        }
        g_assert_cmpint(result.status, ==, 2);
        g_assert_true(g_str_has_prefix(result.errors, "prof-cli: "));
        assert_contains(result.errors, " memory");
        if (check_failure)
            check_failure(&result);
        result_clear(&result);
    }
    g_assert_not_reached();
}

static void assert_nothing_saved(const Result *result G_GNUC_UNUSED)
{
    g_assert_false(g_file_test("new.prof", G_FILE_TEST_EXISTS));
}

static void test_reading_files_and_segments(void)
{
    prof_snapshot_free(record("many_names", NULL));
    g_auto(Result) saved = cli("report segments -o old.csv -o old.prof");
    g_assert_cmpint(saved.status, ==, 0);
    static const char *const commands[] = {"report old.csv", "report old.prof -f trace",
                                           "report segments -f folded", "report --watch segments",
                                           "diff old.csv old.prof"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(Result) whole = cli_within(0, commands[i]), tight = sweep(commands[i], NULL);
        g_assert_true(g_str_equal(tight.out, whole.out));
    }
    g_auto(Result) converted = sweep("report old.csv -o new.prof", assert_nothing_saved);
    g_assert_cmpstr(converted.errors, ==, "");
    g_auto(Result) listed = sweep("list", NULL);
    assert_contains(listed.out, "test-out-of-memory");
}

static int kept_recordings;

static void assert_command_finished(const Result *result)
{
    if (!strstr(result->out, "started"))
        return;
    g_assert_no_errno(unlink("finished"));
    assert_contains(result->errors, "The recording is kept; read it with");
    g_auto(Result) kept = cli("report segments/run-*/*.profseg -f folded");
    assert_contains(kept.out, "zone_9999 ");
    kept_recordings++;
}

static void test_run_waits_for_its_command_and_keeps_the_recording(void)
{
    g_auto(Result) result =
        sweep("run --no-opencl -o new.json -- sh -c 'ulimit -v unlimited; echo started; "
              "exec >/dev/null 2>&1; \"$0\" --scenario many_names; touch finished' \"$0\"",
              assert_command_finished);
    g_assert_cmpint(kept_recordings, >, 0);
    assert_contains(result.errors, "new.json has ");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/out-of-memory/reading-files-and-segments", test_reading_files_and_segments);
    test_add("/out-of-memory/run-waits-for-its-command-and-keeps-the-recording",
             test_run_waits_for_its_command_and_keeps_the_recording);
    return g_test_run();
}
