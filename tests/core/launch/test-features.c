/* --with and --without. */
#include "core/launch/recent-commands.h"
#include "support/cli.h"
#include "support/program.h"

#include <glib/gstdio.h>

static void assert_command_gets(const char *variables, const char *options, const char *expected)
{
    g_autofree char *arguments = g_strdup_printf(
        "run %s -- sh -c 'printf \"${OPENCL_LAYERS:+layer} $PROF_CALL_SITES\"'", options);
    g_auto(Result) result = cli_with(variables, arguments);
    g_assert_cmpstr(result.out, ==, expected);
}

static void test_the_options_reach_the_command(void)
{
    assert_command_gets("", "", "layer ");
    assert_command_gets("", "--with call-sites", "layer 1");
    assert_command_gets("", "--with opencl,call-sites --with=opencl", "layer 1");
    assert_command_gets("", "--without opencl", " ");
    assert_command_gets("", "--no-opencl --without call-sites", " ");
}

static void test_the_users_variable_is_the_default(void)
{
    assert_command_gets("PROF_CALL_SITES=yes", "", "layer 1");
    assert_command_gets("PROF_CALL_SITES=yes", "--without call-sites", "layer ");
    assert_command_gets("PROF_CALL_SITES=0", "--with call-sites", "layer 1");
}

static void test_wrong_lists_are_refused(void)
{
    assert_refused("run --with opencl,sites -- echo ran", 2,
                   "--with does not know “sites”. It takes these, separated by commas: opencl, "
                   "call-sites");
    assert_refused("run --without '' -- echo ran", 2, "--without does not know “”");
    assert_refused("run --with opencl --no-opencl -- echo ran", 2, "turn opencl both on and off");
    assert_refused("run --with call-sites --without opencl -- echo ran", 2,
                   "--with call-sites needs opencl");
}

static void test_recent_commands_keep_them_and_read_the_old_list(void)
{
    g_autofree char *here = g_get_current_dir();
    g_setenv("XDG_STATE_HOME", here, TRUE);
    g_mkdir("libprof", 0700);
    g_assert_true(g_file_set_contents(
        "libprof/recent-commands", "[([b'on'], b'/', true), ([b'off'], b'/', false)]", -1, NULL));
    const ProfFeatures newer = prof_feature_bit(prof_feature_named("nvtx")) |
                               prof_feature_bit(prof_feature_named("kokkos"));
    const ProfFeatures expected[] = {PROF_FEATURE_OPENCL | PROF_FEATURE_CALL_SITES,
                                     PROF_FEATURE_OPENCL | newer, newer};
    g_autoptr(ProfCommandLine) command =
        prof_command_line_new((const char *[]){"new", NULL}, "/", expected[0]);
    prof_recent_commands_add(command);
    g_autoptr(GPtrArray) recent = prof_recent_commands_load();
    g_assert_cmpuint(recent->len, ==, G_N_ELEMENTS(expected));
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++)
        g_assert_cmpuint(((ProfCommandLine *)recent->pdata[i])->features, ==, expected[i]);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/features/the-options-reach-the-command", test_the_options_reach_the_command);
    test_add("/features/the-users-variable-is-the-default", test_the_users_variable_is_the_default);
    test_add("/features/wrong-lists-are-refused", test_wrong_lists_are_refused);
    test_add("/features/recent-commands-keep-them-and-read-the-old-list",
             test_recent_commands_keep_them_and_read_the_old_list);
    return g_test_run();
}
