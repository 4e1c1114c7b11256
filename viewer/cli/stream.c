/* `prof-cli stream`: serves this machine's programs to `prof-viewer --via`, on stdin and stdout. */
#include "cli/commands.h"
#include "core/remote/server.h"

#include <signal.h>
#include <unistd.h>

int prof_cli_stream(GStrv *arguments)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(
        context, "The far end of prof-viewer --via, which runs this itself. It sends this\n"
                 "user's programs on stdout, until stdin ends, and opens no port.");
    if (!prof_cli_parse(context, arguments, &error))
        return prof_cli_fail(error);
    if ((*arguments)[1]) {
        prof_cli_say("stream takes no arguments, but got “%s”", (*arguments)[1]);
        return PROF_EXIT_BAD_INPUT;
    }
    if (isatty(STDIN_FILENO) || isatty(STDOUT_FILENO)) {
        prof_cli_say("stream is for prof-viewer --via, and cannot work on a terminal. Leave -t out "
                     "of that command");
        return PROF_EXIT_BAD_INPUT;
    }
    signal(SIGPIPE, SIG_IGN);
    return prof_server_run(STDIN_FILENO, stdout, &error) ? 0 : prof_cli_fail(error);
}
