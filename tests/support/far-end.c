#include "support/far-end.h"

#include <glib/gstdio.h>
#include <signal.h>

ProfLink *far_end_connect(void)
{
    g_autofree char *here = g_get_current_dir(), *folder = g_shell_quote(here);
    g_autofree char *cli = g_shell_quote(g_getenv("TEST_CLI"));
    g_autofree char *script =
        g_strdup_printf("cd %s || exit\n"
                        "[ -e cut ] && echo No route to host >&2 && exit 255\n"
                        "[ -e hang ] && mv hang hung && exec sleep 600\n"
                        "echo Welcome; echo $$ >far-end.pid\n"
                        "[ \"$1\" = prof-cli ] && PROF_DIR=segments exec %s \"$2\"\n",
                        folder, cli);
    g_assert_true(g_file_set_contents("far-end.sh", script, -1, NULL));
    g_autofree char *command = g_strdup_printf(
        "%s sh %s/far-end.sh", g_getenv("TEST_VIA") ? g_getenv("TEST_VIA") : "", folder);
    return prof_link_new(command, NULL);
}

void far_end_cut(void)
{
    g_autofree char *pid = NULL;
    g_assert_true(g_file_set_contents("cut", "", 0, NULL) &&
                  g_file_get_contents("far-end.pid", &pid, NULL, NULL));
    pid_t number = (pid_t)g_ascii_strtoll(pid, NULL, 10);
    g_assert_cmpint(number, >, 1);
    g_assert_no_errno(kill(number, SIGKILL));
}

void far_end_mend(void)
{
    g_assert_no_errno(g_unlink("cut"));
}
