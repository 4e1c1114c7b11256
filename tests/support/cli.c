#include "support/cli.h"

#include "support/program.h"

#include <pty.h>
#include <sys/wait.h>

void result_clear(Result *result)
{
    g_free(result->out);
    g_free(result->errors);
}

Result cli_with(const char *variables, const char *arguments)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *script =
        g_strconcat("exec env ", variables, " \"$TEST_CLI\" ", arguments, NULL);
    Result result;
    g_assert_true(g_spawn_sync(NULL, (char *[]){"/bin/sh", "-c", script, self, NULL}, NULL, 0, NULL,
                               NULL, &result.out, &result.errors, &result.status, NULL));
    g_assert_true(WIFEXITED(result.status));
    result.status = WEXITSTATUS(result.status);
    return result;
}

Result cli(const char *arguments)
{
    return cli_with("", arguments);
}

void assert_refused(const char *arguments, int status, const char *message)
{
    g_auto(Result) result = cli(arguments);
    assert_contains(result.errors, message);
    g_assert_cmpint(result.status, ==, status);
    g_assert_cmpstr(result.out, ==, "");
}

static void read_screen(int screen, GString *shown)
{
    char bytes[4096];
    for (ssize_t length; (length = read(screen, bytes, sizeof bytes)) > 0;)
        g_string_append_len(shown, bytes, length);
}

GStrv cli_on_terminal(unsigned short columns, const char *arguments)
{
    int screen, status;
    pid_t child = forkpty(&screen, NULL, NULL, &(struct winsize){.ws_row = 24, .ws_col = columns});
    if (child == 0) {
        execlp("sh", "sh", "-c", "NO_COLOR=1 LC_ALL=C.UTF-8 exec \"$TEST_CLI\" $0", arguments,
               NULL);
        _exit(127);
    }
    g_autoptr(GString) shown = g_string_new(NULL);
    read_screen(screen, shown);
    g_assert_true(waitpid(child, &status, 0) == child && status == 0);
    /* The kernel can report the hang-up just before it hands over the last output. */
    read_screen(screen, shown);
    close(screen);
    return g_strsplit(shown->str, "\r\n", -1);
}
