#include "cli/commands.h"
#include "snapshot/text.h"

#include <errno.h>
#include <locale.h>

static const char usage[] =
    "Usage:\n"
    "  prof-cli list\n"
    "      List the programs that are running with libprof, or have died.\n"
    "  prof-cli run [-f FORMAT] [-o FILE]... [--no-opencl] -- COMMAND...\n"
    "      Run a command, capture its OpenCL, and report on it and its child processes.\n"
    "  prof-cli report SOURCE... [-f FORMAT] [-o FILE]...\n"
    "      Report on listed programs, by pid or name, or on .profseg files.\n"
    "\n"
    "FORMAT is tree, table or csv. For a command's options: prof-cli COMMAND --help\n";

void prof_cli_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fputs("prof-cli: ", stderr);
    prof_text_write_printable(stderr, message);
    fputc('\n', stderr);
}

int prof_cli_fail(const GError *error)
{
    prof_cli_say("%s", error->message);
    return PROF_EXIT_BAD_INPUT;
}

gboolean prof_cli_parse(GOptionContext *context, GStrv *arguments, GError **error)
{
    g_autofree char *name = g_strconcat("prof-cli ", **arguments, NULL);
    g_set_prgname(name);
    if (!g_option_context_parse_strv(context, arguments, error))
        return FALSE;

    /* GLib leaves the separator in when something after it starts with a dash. */
    GStrv rest = *arguments + 1;
    if (g_strcmp0(*rest, "--") == 0) {
        guint length = g_strv_length(rest);
        g_free(*rest);
        memmove(rest, rest + 1, length * sizeof *rest);
    }
    return TRUE;
}

static int dispatch(GStrv *arguments)
{
    const char *command = **arguments;
    if (g_strcmp0(command, "list") == 0)
        return prof_cli_list(arguments);
    if (g_strcmp0(command, "report") == 0)
        return prof_cli_report(arguments);
    if (g_strcmp0(command, "run") == 0)
        return prof_cli_run(arguments);
    if (g_strcmp0(command, "--version") == 0) {
        puts("prof-cli " PROF_VERSION);
        return 0;
    }
    if (command && g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, command)) {
        fputs(usage, stdout);
        return 0;
    }
    if (command)
        prof_cli_say("There is no command “%s”", command);
    fputs(usage, stderr);
    return PROF_EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    /* Not LC_NUMERIC: a report is the same on screen and in a file. */
    setlocale(LC_CTYPE, "");
    setvbuf(stderr, NULL, _IOLBF, 0);
    g_auto(GStrv) arguments = g_strdupv(argv + (argc > 0));
    int status = dispatch(&arguments);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        prof_cli_say("Cannot write the output: %s", g_strerror(errno));
        return PROF_EXIT_BAD_INPUT;
    }
    return status;
}
