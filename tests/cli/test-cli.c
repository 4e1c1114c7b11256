#include "support/cli.h"
#include "support/inspect.h"
#include "support/program.h"

#include <prof.h>
#include <signal.h>

static void record_known(void)
{
    PROF_SCOPE("outer");
    prof_record("small \033[31m", 1000);
    prof_record("large", 2000000000);
    prof_record("large", 4000000000);
}

SCENARIO(waits)
{
    record_known();
    PROF_END("stray");
    checkpoint();
}

SCENARIO(fails)
{
    record_known();
    exit(7);
}

SCENARIO(is_killed)
{
    record_known();
    raise(SIGKILL);
}

static void test_list_shows_the_running_and_the_dead(void)
{
    assert_refused("list", 0, "No program is using libprof (looked in segments)");
    g_autoptr(Program) running = program_start("waits", NULL);
    g_autoptr(Program) dead = program_start("waits", NULL);
    program_await_checkpoint(running);
    program_await_checkpoint(dead);
    assert_refused("report test-cli", 2, "Several running programs match");
    program_kill(dead);

    g_auto(Result) result = cli("list");
    g_autofree char *pattern = g_strdup_printf(
        "*\n*%d  running *test-cli*--scenario waits\n*%d  died *", running->pid, dead->pid);
    g_assert_true(g_pattern_match_simple(pattern, result.out));
}

static void test_report_has_three_formats(void)
{
    g_autoptr(Program) program = program_start("waits", NULL);
    program_await_checkpoint(program);

    g_auto(Result) tree = cli("report test-cli");
    g_assert_cmpint(tree.status, ==, 0);
    assert_matches(tree.out,
                   " outer \\* .test-cli.c:10.\n"
                   " +1 +1.00 µs +- +- +1.00 µs +1.00 µs +1.00 µs .* small .x1B.31m .span.\n"
                   " +2 +6.00 s +- +- +2.00 s +3.00 s +4.00 s .* large .span.$");
    assert_contains(tree.out, "Losses\n      1  end without begin: stray\n");

    g_auto(Result) table = cli("report -f table test-cli");
    assert_matches(table.out, "p99 .* name\n +2 +6.00 s +- +- +2.00 s +3.00 s +4.00 s +1.00 s "
                              "+2.00 s +4.00 s .* large .span.$");

    g_auto(Result) saved = cli("report segments/*.profseg -o out.CSV -f table -o out.txt");
    g_assert_cmpstr(saved.out, ==, "");
    g_autoptr(GPtrArray) rows = csv_read("out.CSV");
    assert_cells(rows, "large", "count=2 mean=3000000000 state=running");
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents("out.txt", &text, NULL, NULL));
    assert_contains(text, "stddev");
}

static void test_run_reports_and_passes_the_status_on(void)
{
    g_auto(Result) failed = cli("run -o out.csv -- \"$0\" --scenario fails");
    g_assert_cmpint(failed.status, ==, 7);
    assert_contains(failed.errors, "large [span]");
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    assert_cells(rows, "large", "count=2 state=exited");

    g_auto(Result) killed = cli("run \"$0\" --scenario is_killed");
    g_assert_cmpint(killed.status, ==, 128 + SIGKILL);
    assert_contains(killed.errors, "died; its last event was at");
    g_autoptr(GDir) left = g_dir_open("segments", 0, NULL);
    g_assert_null(g_dir_read_name(left));
}

static void test_run_covers_child_processes(void)
{
    g_auto(Result) result =
        cli("run -o all.csv -o rank-%r.csv -- sh -c 'PMI_RANK=0 \"$0\" --scenario fails; "
            "PMI_RANK=1 \"$0\" --scenario fails; true' \"$0\"");
    g_assert_cmpint(result.status, ==, 0);
    assert_contains(result.errors, "      4   12.0 s");
    g_autoptr(GPtrArray) all = csv_read("all.csv");
    g_autoptr(GPtrArray) second = csv_read("rank-1.csv");
    g_assert_cmpuint(all->len, ==, 6);
    g_assert_cmpuint(second->len, ==, 3);
    assert_cells(second, "large", "rank=1");
}

static void test_run_keeps_a_recording_that_it_cannot_save(void)
{
    g_auto(Result) result = cli("run -o %h/out.csv -- \"$0\" --scenario fails");
    assert_contains(result.errors, "The recording is kept");
    g_auto(Result) later = cli("report segments/run-*/*.profseg");
    assert_contains(later.out, "large [span]");
}

#define BLIND "$G_TEST_BUILDDIR/opencl/blind"
#define ON_MOCK "OCL_ICD_VENDORS=\"$TEST_MOCK\" "
#define BLIND_BY_DEFAULT "LD_LIBRARY_PATH=\"" BLIND "\" "
#define OPENING_USER "\"" BLIND "/opening-user\" "

static void assert_captured(const char *variables, const char *command, gboolean is_replaced)
{
    g_autofree char *arguments = g_strconcat("run -o out.csv -- ", command, NULL);
    g_auto(Result) result = cli_with(variables, arguments);
    g_test_message("%s", result.errors);
    g_assert_cmpint(result.status, ==, 0);
    g_assert_cmpint(strstr(result.errors, "was used in its place") != NULL, ==, is_replaced);
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    g_assert_cmpuint(csv_sum_of_counts(rows, "command"), ==, 4);
    g_assert_cmpuint(csv_sum_of_counts(rows, "loss"), ==, 0);
}

static void test_run_captures_opencl_unless_told_not_to(void)
{
    assert_captured(ON_MOCK, OPENING_USER "libOpenCL.so.1", FALSE);
    g_auto(Result) result = cli_with(ON_MOCK, "run --no-opencl -- " OPENING_USER "libOpenCL.so.1");
    assert_contains(result.errors, "With OpenCL capture off");
    g_assert_cmpint(result.status, ==, 0);
}

static void test_run_replaces_a_loader_that_ignores_layers(void)
{
    g_auto(Result) unaided =
        cli_with(ON_MOCK BLIND_BY_DEFAULT, "run --no-opencl -- " OPENING_USER "libOpenCL.so");
    g_assert_cmpint(unaided.status, ==, 3);
    assert_captured(ON_MOCK BLIND_BY_DEFAULT, OPENING_USER "libOpenCL.so", TRUE);
    assert_captured(ON_MOCK BLIND_BY_DEFAULT, "env " OPENING_USER "libOpenCL.so.1", TRUE);
    assert_captured(ON_MOCK, "\"" BLIND "/linked-user\"", TRUE);
    assert_captured("OCL_ICD_VENDORS=none OCL_ICD_FILENAMES=\"$TEST_MOCK\"",
                    "\"" BLIND "/linked-user\"", TRUE);
}

static void test_a_replaced_loader_keeps_the_order_of_the_drivers(void)
{
    g_auto(Result) result =
        cli_with("OCL_ICD_FILENAMES=\"$TEST_MOCK\"", "run -- \"" BLIND "/linked-user\"");
    assert_contains(result.errors, "Device mock:");
}

static void test_run_keeps_the_folder_for_processes_that_outlive_the_command(void)
{
    g_auto(Result) result = cli("run -- sh -c '(until [ -e go ]; do sleep 0.01; done; \"$0\" "
                                "--scenario fails; touch done) >/dev/null 2>&1 &' \"$0\"");
    g_assert_true(g_file_set_contents("go", "", 0, NULL));
    assert_contains(result.errors, "left processes running");
    g_assert_null(strstr(result.errors, "recorded nothing"));
    WAIT_UNTIL(g_file_test("done", G_FILE_TEST_EXISTS));
    g_auto(Result) later = cli("report segments/run-*/*.profseg");
    assert_contains(later.out, "large [span]");
}

static void test_run_does_not_take_the_shells_children_for_survivors(void)
{
    g_auto(Result) result = cli_with("bash -c 'exec \"$0\" \"$@\" 2> >(cat)'", "run -- true");
    assert_contains(result.out, "recorded nothing");
}

static void test_run_says_why_it_captured_nothing(void)
{
    g_auto(Result) by_path = cli_with("OCL_ICD_FILENAMES= " BLIND_BY_DEFAULT,
                                      "run -- " OPENING_USER "\"" BLIND "/libOpenCL.so.1\"");
    assert_contains(by_path.errors,
                    "blind/libOpenCL.so.1, ignores layers. It has that loader built "
                    "in or opens it by its full path");
    g_auto(Result) in_a_child =
        cli_with("OCL_ICD_FILENAMES=", "run -o out.csv -- env \"" BLIND "/linked-user\"");
    assert_contains(in_a_child.errors, "ignores layers. Launch it with LD_PRELOAD=/");
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    assert_cells(rows, "loader ignores layers", "kind=loss count=1");

    assert_refused("run -- env \"" BLIND "/linked-user\"", 3, "again with “OCL_ICD_FILENAMES=”");
    assert_refused("run -- env -i true", 0, "lose its environment");
    g_auto(Result) off = cli_with("PROF_OFF=1 " ON_MOCK, "run -- " OPENING_USER "libOpenCL.so.1");
    assert_contains(off.errors, "PROF_OFF is set");
}

static void test_bad_usage_names_its_cause(void)
{
    assert_refused("", 2, "Usage:");
    assert_refused("frobnicate", 2, "There is no command “frobnicate”");
    assert_refused("report", 2, "needs a pid");
    assert_refused("report nobody", 2, "No program with the name or pid “nobody”");
    assert_refused("report gone.profseg", 2, "No such file or directory");
    assert_refused("report x -f xml", 2, "There is no format “xml”");
    assert_refused("run", 2, "needs a command");
    assert_refused("run -o out.xls -- echo ran", 2, "Cannot tell the format of “out.xls”");
    assert_refused("run -o missing/out.csv -- echo ran", 2, "No such file or directory");
    assert_refused("run -- ./missing", 127, "Cannot run “./missing”");
    assert_refused("report /bin/sh", 2, "To launch it, use");
    assert_refused("run -- true", 0, "recorded nothing");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/cli/list-shows-the-running-and-the-dead", test_list_shows_the_running_and_the_dead);
    test_add("/cli/report-has-three-formats", test_report_has_three_formats);
    test_add("/cli/run-reports-and-passes-the-status-on",
             test_run_reports_and_passes_the_status_on);
    test_add("/cli/run-covers-child-processes", test_run_covers_child_processes);
    test_add("/cli/run-keeps-a-recording-that-it-cannot-save",
             test_run_keeps_a_recording_that_it_cannot_save);
    test_add("/cli/run-captures-opencl-unless-told-not-to",
             test_run_captures_opencl_unless_told_not_to);
    test_add("/cli/run-replaces-a-loader-that-ignores-layers",
             test_run_replaces_a_loader_that_ignores_layers);
    test_add("/cli/a-replaced-loader-keeps-the-order-of-the-drivers",
             test_a_replaced_loader_keeps_the_order_of_the_drivers);
    test_add("/cli/run-keeps-the-folder-for-processes-that-outlive-the-command",
             test_run_keeps_the_folder_for_processes_that_outlive_the_command);
    test_add("/cli/run-does-not-take-the-shells-children-for-survivors",
             test_run_does_not_take_the_shells_children_for_survivors);
    test_add("/cli/run-says-why-it-captured-nothing", test_run_says_why_it_captured_nothing);
    test_add("/cli/bad-usage-names-its-cause", test_bad_usage_names_its_cause);
    return g_test_run();
}
