/* `prof-cli doctor`: each check passes on a sound driver, and fails on one with its fault. */
#include "core/doctor/host-checks.h"
#include "support/cli.h"
#include "support/program.h"

#include <signal.h>

#define ON_MOCK "OCL_ICD_VENDORS=\"$TEST_MOCK\" "

static void assert_folder_is_empty(void)
{
    g_autoptr(GDir) dir = g_dir_open("segments", 0, NULL);
    g_assert_null(dir ? g_dir_read_name(dir) : NULL);
}

/* `failed` has the names of the checks that should fail, in order. */
static Result doctor(const char *variables, const char *options, const char *failed)
{
    g_autofree char *arguments = g_strconcat("doctor ", options, NULL);
    Result result = cli_with(variables, arguments);
    g_test_message("%s", result.out);
    g_assert_cmpstr(result.errors, ==, "");
    g_autoptr(GString) names = g_string_new(NULL);
    for (const char *at = result.out; (at = strstr(at, "\n  FAILED  "));) {
        at += strlen("\n  FAILED  ");
        g_string_append_printf(names, "%s%.*s", names->len ? " " : "", (int)strcspn(at, " "), at);
    }
    g_assert_cmpstr(names->str, ==, failed);
    g_assert_cmpint(result.status, ==, *failed != '\0');
    assert_folder_is_empty();
    return result;
}

static void assert_fault_is_found(const char *fault, const char *failed, const char *pattern)
{
    g_autofree char *variables = g_strconcat(ON_MOCK "MOCK_FAULT=", fault, NULL);
    g_auto(Result) result = doctor(variables, "--device 1", failed);
    assert_matches(result.out, pattern);
}

static void test_a_sound_driver_passes(void)
{
    g_auto(Result) result = doctor(ON_MOCK "MOCK_FAULT=none PROF_CSV=mine.csv", "", "");
    assert_matches(result.out, "^libprof [0-9.]+ on .*, Linux ");
    assert_matches(result.out, "^PROF_CSV=mine.csv$");
    assert_matches(
        result.out,
        "^Device 2: mock\n.*\n  ok +timestamps .*\n  ok +drift .*\n"
        "  ok +counts .*\n  ok +times .*\n  ok +busy .*\n  ok +timeline .*\n  ok +cost ");
    g_assert_false(g_file_test("mine.csv", G_FILE_TEST_EXISTS));
}

static void test_pocl_passes_by_the_other_clock(void)
{
    g_auto(Result) result =
        doctor("OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd PROF_CLOCK=monotonic", "", "");
    assert_matches(result.out, "clock +CLOCK_MONOTONIC");
    assert_matches(result.out, "ok +timeline");
}

static void test_wrong_figures_fail(void)
{
    assert_fault_is_found("loses-an-event", "counts times timeline", "1 lost: event without a");
    assert_fault_is_found("changing-times", "times busy",
                          "the total in ns is [0-9]+, and should be");
    assert_fault_is_found("bad-times", "timestamps drift counts", "QUEUED 0, SUBMIT 1, START 2");
    assert_fault_is_found("fast-clock", "drift timeline", "the worst is .* outside");
    assert_fault_is_found("slow-events", "cost", "an empty kernel takes");
}

static void test_it_outlives_a_driver_that_hangs_or_crashes(void)
{
    assert_fault_is_found("crashes", "commands",
                          "crashed in clBuildProgram \\(Segmentation fault\\)\n"
                          " +> mock: [^\033]+last words\n +without the layer too");
    assert_fault_is_found("crashes-under-the-layer", "commands", "without the layer it works");
    assert_fault_is_found("crashes-at-once", "loader", "without the layer, the probe crashed");
    assert_fault_is_found("refuses", "commands", "clFlush gave error -5");
    g_auto(Result) result =
        doctor(ON_MOCK "MOCK_FAULT=hangs", "--device 2 --timeout 3", "commands");
    assert_contains(result.out, "clFinish did not return within 3 s");
}

static void test_an_interrupt_leaves_nothing_behind(void)
{
    g_autofree char *driver = g_strconcat("OCL_ICD_VENDORS=", g_getenv("TEST_MOCK"), NULL);
    g_autoptr(GSubprocess) process =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, "env", driver, "MOCK_FAULT=hangs",
                         g_getenv("TEST_CLI"), "doctor", NULL);
    g_autoptr(GDataInputStream) out =
        g_data_input_stream_new(g_subprocess_get_stdout_pipe(process));
    for (gboolean has_begun = FALSE; !has_begun;) {
        g_autofree char *line = g_data_input_stream_read_line(out, NULL, NULL, NULL);
        g_assert_nonnull(line);
        has_begun = strstr(line, "timer step") != NULL;
    }
    g_subprocess_send_signal(process, SIGTERM);
    g_assert_true(g_subprocess_wait(process, NULL, NULL));
    g_assert_cmpint(g_subprocess_get_term_sig(process), ==, SIGTERM);
    assert_folder_is_empty();
}

static void test_a_machine_without_opencl_passes(void)
{
    g_assert_true(g_file_set_contents("libOpenCL.so.1", "", 0, NULL));
    g_auto(Result) no_loader = doctor("LD_LIBRARY_PATH=.", "", "");
    assert_matches(no_loader.out, "note +loader +there is no OpenCL here");
    g_auto(Result) no_driver = doctor("OCL_ICD_VENDORS=.", "", "");
    assert_matches(no_driver.out, "note +devices +the loader lists none");
}

static void test_what_keeps_commands_from_the_layer_fails(void)
{
    g_auto(Result) off = doctor(ON_MOCK "MOCK_FAULT=none PROF_OFF=1", "--device 1", "counts");
    assert_contains(off.out, "PROF_OFF is set");
    assert_fault_is_found("hides-a-device", "loader", "with it, .* lists 1$");
    g_auto(Result) no_folder = doctor("PROF_DIR=/dev/null/prof", "", "folder");
    assert_contains(no_folder.out, "Not a directory");
}

static uint64_t read_unsteady(void)
{
    static uint64_t readings;
    return ++readings == 50000 ? 0 : readings;
}

static uint64_t read_coarse(void)
{
    static uint64_t readings;
    return ++readings / 40000;
}

static void test_a_bad_clock_fails(void)
{
    g_autofree char *text = NULL;
    size_t size;
    ProfCheckup checkup = {.out = open_memstream(&text, &size)};
    prof_doctor_check_ticks(&checkup, "one", read_unsteady);
    prof_doctor_check_ticks(&checkup, "another", read_coarse);
    fclose(checkup.out);
    g_assert_cmpuint(checkup.failures, ==, 2);
    assert_matches(text, "one goes backwards.*\n.*another is too coarse");
}

static void test_bad_usage_is_refused(void)
{
    assert_refused("doctor now", 2, "takes no arguments");
    assert_refused("doctor --timeout 0", 2, "--timeout needs a number from 1 up");
    g_auto(Result) result = cli_with(ON_MOCK, "doctor --device 3");
    assert_contains(result.errors, "There is no device 3");
    g_assert_cmpint(result.status, ==, 2);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/doctor/a-sound-driver-passes", test_a_sound_driver_passes);
    test_add("/doctor/pocl-passes-by-the-other-clock", test_pocl_passes_by_the_other_clock);
    test_add("/doctor/wrong-figures-fail", test_wrong_figures_fail);
    test_add("/doctor/it-outlives-a-driver-that-hangs-or-crashes",
             test_it_outlives_a_driver_that_hangs_or_crashes);
    test_add("/doctor/an-interrupt-leaves-nothing-behind", test_an_interrupt_leaves_nothing_behind);
    test_add("/doctor/a-machine-without-opencl-passes", test_a_machine_without_opencl_passes);
    test_add("/doctor/what-keeps-commands-from-the-layer-fails",
             test_what_keeps_commands_from_the_layer_fails);
    test_add("/doctor/a-bad-clock-fails", test_a_bad_clock_fails);
    test_add("/doctor/bad-usage-is-refused", test_bad_usage_is_refused);
    return g_test_run();
}
