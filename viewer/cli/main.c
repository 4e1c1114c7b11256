/* The entry point of prof-cli: picks the subcommand, and has the helpers that all of them share. */
#include "cli/commands.h"
#include "cli/sudden-exit.h"
#include "core/base/display-format.h"
#include "core/formats/export.h"
#include "core/live/run-samples.h"
#include "core/symbols/line-finder.h"
#include "snapshot/text/safe-text.h"

#include <errno.h>
#include <locale.h>

static const char usage[] =
    "Usage:\n"
    "  prof-cli list\n"
    "      List the programs that are running with libprof, or have died.\n"
    "  prof-cli run [-f FORMAT] [-o FILE]... [--with LIST] [--without LIST] -- COMMAND...\n"
    "      Run a command, capture its OpenCL, and report on it and its child processes.\n"
    "  prof-cli report SOURCE... [-f FORMAT] [-o FILE]... [--watch] [--sample SECONDS]\n"
    "      Report on listed programs, by pid or name, or on saved files and other tools' traces.\n"
    "  prof-cli findings SOURCE... [--json]\n"
    "      Say what is wrong with them, how much time is at stake, and what to try.\n"
    "  prof-cli diff BASE NEW [--fail-above PERCENT] [--stat FIGURE]... [--metric NAME]\n"
    "                [--only GLOB]... [--min-time T] [-f text|json|markdown] [--all]\n"
    "      List what got slower or faster, and fail if it regressed.\n"
    "  prof-cli doctor [--device N] [--timeout SECONDS]\n"
    "      Check that libprof works on this machine and its OpenCL devices.\n"
    "  prof-cli stream\n"
    "      Serve prof-viewer --via, on stdin and stdout.\n"
    "\n"
    "FORMAT is " PROF_FORMAT_NAMES ". A tree or a table takes --all, --top, --depth,\n"
    "--min-share, --only, --sort, --metric, --threads-apart and --no-fold.\n"
    "For a command's options: prof-cli COMMAND --help\n";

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

void prof_cli_say_notices(const GPtrArray *notices)
{
    const guint max_shown = 10;
    for (guint i = 0; i < MIN(notices->len, max_shown); i++)
        prof_cli_say("%s", (char *)notices->pdata[i]);
    if (notices->len > max_shown)
        prof_cli_say("and %u more such notices", notices->len - max_shown);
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
    static const struct {
        const char *name;
        int (*run)(GStrv *arguments);
    } commands[] = {{"diff", prof_cli_diff},         {"doctor", prof_cli_doctor},
                    {"findings", prof_cli_findings}, {"list", prof_cli_list},
                    {"report", prof_cli_report},     {"run", prof_cli_run},
                    {"stream", prof_cli_stream}};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_strcmp0(command, commands[i].name) == 0)
            return commands[i].run(arguments);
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
    prof_sudden_exit_init();
    /* Not LC_NUMERIC: a report is the same on screen and in a file. */
    setlocale(LC_CTYPE, "");
    setvbuf(stderr, NULL, _IOLBF, 0);
    prof_line_finder_install();
    prof_run_samples_install();
    g_auto(GStrv) arguments = g_strdupv(argv + (argc > 0));
    int status = dispatch(&arguments);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        prof_cli_say("Cannot write the output: %s", g_strerror(errno));
        return PROF_EXIT_BAD_INPUT;
    }
    return status;
}
