#include "support/cli.h"

#include "support/program.h"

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
