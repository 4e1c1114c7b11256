#include "core/findings/launch-advice.h"
#include "core/launch/child.h"
#include "core/launch/recent-commands.h"
#include "core/view/variant-text.h"
#include "support/program.h"

#include <glib/gstdio.h>
#include <signal.h>

static void assert_parsed(const char *program, const char *arguments, const char *expected)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ProfCommandLine) command =
        prof_command_line_parse(program, arguments, "", TRUE, &error);
    g_autofree char *words = command ? g_strjoinv("|", command->arguments) : NULL;
    g_assert_cmpstr(words ? words : error->message, ==, expected);
}

static void test_typed_words_are_split_but_never_run_by_a_shell(void)
{
    g_assert_true(g_file_set_contents("my app", "", 0, NULL));
    assert_parsed("./my app", "", "./my app");
    assert_parsed(" clpeak --all ", "'a b' $HOME; *", "clpeak|--all|a b|$HOME;|*");
    assert_parsed("app", "it's", "A quotation mark or backslash is not closed in: it's");
    assert_parsed(" ", "", "Enter a command");
    g_autofree char *in_home = g_build_filename(g_get_home_dir(), "app", NULL);
    assert_parsed("~/app", "", in_home);

    g_autofree char *joined = prof_join_words((const char *[]){"-x", "", "it's", "#1", "~", NULL});
    assert_parsed("app", joined, "app|-x||it's|#1|~");
    assert_parsed("app", "\\~ 'a ~' a~ b\\ ~", "app|~|a ~|a~|b ~");
    g_autoptr(GError) error = NULL;
    g_assert_null(prof_command_line_parse("app", "", "nowhere", TRUE, &error));
    g_assert_cmpstr(error->message, ==, "There is no folder “nowhere”");
}

static ProfCommandLine *numbered(int number)
{
    g_autofree char *word = g_strdup_printf("\xFF'%d", number);
    return prof_command_line_new((const char *[]){"app", word, NULL}, "/", number % 2);
}

static void test_recent_commands_keep_the_newest_once_each(void)
{
    g_autofree char *here = g_get_current_dir();
    g_setenv("XDG_STATE_HOME", here, TRUE);
    g_mkdir("libprof", 0700);
    g_assert_true(g_file_set_contents("libprof/recent-commands", "[(damaged", -1, NULL));
    for (int i = 0; i < 13; i++) {
        g_autoptr(ProfCommandLine) command = numbered(i < 11 ? i : 5);
        prof_recent_commands_add(command);
    }
    g_autoptr(ProfCommandLine) unwanted = numbered(10);
    prof_recent_commands_remove(unwanted);

    g_autoptr(GPtrArray) recent = prof_recent_commands_load();
    const int expected[] = {5, 9, 8, 7, 6, 4, 3};
    g_assert_cmpuint(recent->len, ==, G_N_ELEMENTS(expected));
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++) {
        g_autoptr(ProfCommandLine) command = numbered(expected[i]);
        const ProfCommandLine *loaded = recent->pdata[i];
        g_assert_cmpstrv(loaded->arguments, command->arguments);
        g_assert_cmpint(loaded->features, ==, command->features);
    }
}

static void test_output_becomes_plain_lines_however_it_is_cut(void)
{
    static const char bytes[] = "\033[1;32mgrün\033[0m\r\n10%\r99%\n\033]0;title\a\033(Ba\0b\xFF\n"
                                "\033]never ends\nhalf";
    for (size_t cut = 0; cut < sizeof bytes; cut++) {
        ProfOutputLog *log = prof_output_log_new();
        prof_output_log_append(log, bytes, cut);
        prof_output_log_append(log, bytes + cut, sizeof bytes - 1 - cut);
        g_auto(ProfOutputUpdate) news;
        g_assert_true(prof_output_log_steal_update(log, &news));
        g_assert_cmpstr(news.lines, ==, "grün\n99%\nab\uFFFD\n\n");
        g_assert_cmpstr(news.last_line, ==, "half");
        g_assert_false(news.has_gap);
        prof_output_log_unref(log);
    }
}

static void test_a_flood_of_output_keeps_its_end(void)
{
    ProfOutputLog *log = prof_output_log_new();
    for (int i = 0; i < 1000000; i++)
        prof_output_log_append(log, "ü", strlen("ü"));
    prof_output_log_append(log, "\nend\n", strlen("\nend\n"));
    g_auto(ProfOutputUpdate) news;
    g_assert_true(prof_output_log_steal_update(log, &news) && news.has_gap);
    g_assert_true(g_str_has_suffix(news.lines, "ü\nend\n") && !strstr(news.lines, "\uFFFD"));
    g_assert_cmpuint(strlen(news.lines), <, 3 * PROF_OUTPUT_KEPT);
    prof_output_log_unref(log);
}

static void test_options_cannot_pass_for_a_variants_fields(void)
{
    const char *text = "private_memory=8 options=-DA local_memory=1";
    g_autofree char *memory = prof_variant_dup_field(text, "private_memory");
    g_autofree char *options = prof_variant_dup_field(text, "options");
    g_assert_cmpstr(memory, ==, "8");
    g_assert_cmpstr(options, ==, "-DA local_memory=1");
    g_assert_null(prof_variant_dup_field(text, "local_memory"));
}

static void test_stop_reaches_a_child_that_ignores_it(void)
{
    g_autoptr(ProfCommandLine) command = prof_command_line_new(
        (const char *[]){"sh", "-c", "trap '' TERM; touch ready; sleep 600", NULL}, NULL, FALSE);
    g_autoptr(ProfChild) child = prof_child_start(command, FALSE, NULL);
    WAIT_UNTIL(g_file_test("ready", G_FILE_TEST_EXISTS));
    prof_child_stop(child);
    WAIT_UNTIL(!prof_child_get_state(child).is_running);
    g_assert_cmpint(prof_child_get_state(child).signal, ==, SIGKILL);
}

static void test_stop_reaches_what_has_left_the_process_group(void)
{
    g_autoptr(ProfCommandLine) command = prof_command_line_new(
        (const char *[]){"sh", "-c", "timeout 600 sh -c 'touch ready; sleep 600' &", NULL}, NULL,
        FALSE);
    g_autoptr(ProfChild) child = prof_child_start(command, FALSE, NULL);
    WAIT_UNTIL(g_file_test("ready", G_FILE_TEST_EXISTS) && !prof_child_get_state(child).is_running);
    g_assert_true(prof_child_get_state(child).has_survivors);
    prof_child_stop(child);
    WAIT_UNTIL(!prof_child_get_state(child).has_survivors);
}

static void assert_explained(ProfOpenclSetup setup, ProfRun *run, const char *expected)
{
    g_autoptr(ProfCommandLine) command =
        prof_command_line_new((const char *[]){"app", NULL}, NULL, TRUE);
    ProfSnapshot snapshot = {.runs = run, .tracks = prof_tree_new(NULL)};
    ProfLaunch launch = {.command = command, .opencl = setup};
    g_autofree char *explanation = prof_launch_explain(&launch, &snapshot, TRUE);
    if (expected)
        assert_contains(explanation, expected);
    else
        g_assert_null(explanation);
    prof_tree_unref(snapshot.tracks);
}

static void test_a_machine_without_what_it_takes_is_told_what_to_get(void)
{
    ProfOpenclSetup only_blind = {.layer = "layer", .layerless_loader = "/cuda/libOpenCL.so.1"};
    assert_explained(only_blind, NULL, "/cuda/libOpenCL.so.1, ignores layers. Install ocl-icd");
    assert_explained(only_blind, &(ProfRun){0}, NULL);
    assert_explained((ProfOpenclSetup){.layer = "layer", .is_linked = TRUE}, &(ProfRun){0},
                     "this release of libprof");
    assert_explained((ProfOpenclSetup){0}, NULL, "-Dopencl=enabled");
    assert_explained((ProfOpenclSetup){.layer = "layer"}, &(ProfRun){.has_layer = true},
                     "used OpenCL, but enqueued no commands");
    assert_explained((ProfOpenclSetup){.layer = "layer"},
                     &(ProfRun){.has_layer = true, .generation = 1}, NULL);
    assert_explained((ProfOpenclSetup){.layer = "layer"},
                     &(ProfRun){.has_layer = true, .is_paused = true}, NULL);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/launching/typed-words-are-split-but-never-run-by-a-shell",
             test_typed_words_are_split_but_never_run_by_a_shell);
    test_add("/launching/recent-commands-keep-the-newest-once-each",
             test_recent_commands_keep_the_newest_once_each);
    test_add("/launching/output-becomes-plain-lines-however-it-is-cut",
             test_output_becomes_plain_lines_however_it_is_cut);
    test_add("/launching/a-flood-of-output-keeps-its-end", test_a_flood_of_output_keeps_its_end);
    test_add("/launching/options-cannot-pass-for-a-variants-fields",
             test_options_cannot_pass_for_a_variants_fields);
    test_add("/launching/stop-reaches-a-child-that-ignores-it",
             test_stop_reaches_a_child_that_ignores_it);
    test_add("/launching/stop-reaches-what-has-left-the-process-group",
             test_stop_reaches_what_has_left_the_process_group);
    test_add("/launching/a-machine-without-what-it-takes-is-told-what-to-get",
             test_a_machine_without_what_it_takes_is_told_what_to_get);
    return g_test_run();
}
