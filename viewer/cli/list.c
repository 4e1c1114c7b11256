/* `prof-cli list`: prints the programs that are running with libprof, or have left a segment. */
#include "cli/commands.h"
#include "core/discovery/programs.h"
#include "core/view/columns.h"
#include "snapshot/output/wording.h"
#include "snapshot/text/safe-text.h"

#include <errno.h>
#include <unistd.h>

static void write_padded(const char *text, glong width)
{
    prof_text_write_printable(stdout, text);
    printf("%*s", (int)MAX(width - g_utf8_strlen(text, -1), 0) + 2, "");
}

int prof_cli_list(GStrv *arguments)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, "List the programs that are running with libprof, or "
                                          "have left a segment behind.");
    if (!prof_cli_parse(context, arguments, &error))
        return prof_cli_fail(error);
    if ((*arguments)[1]) {
        prof_cli_say("list takes no arguments, but got “%s”", (*arguments)[1]);
        return PROF_EXIT_BAD_INPUT;
    }

    g_autoptr(GPtrArray) programs = prof_programs_list();
    g_autofree char *folders = prof_programs_dup_folders();
    if (programs->len == 0) {
        prof_cli_say("No program is using libprof (looked in %s)", folders);
        return 0;
    }

    printf("%8s  %-7s  %-11s  %-16s  %s\n", "PID", "STATE", "ELAPSED", "PROGRAM", "COMMAND");
    gboolean lacks_memory = FALSE;
    for (guint i = 0; i < programs->len; i++) {
        const ProfProgram *program = programs->pdata[i];
        if (program->problem) {
            prof_cli_say("%s", program->problem);
            lacks_memory |= g_str_has_suffix(program->problem, g_strerror(ENOMEM));
            continue;
        }
        printf("%8d  %-7s  ", program->run.pid, prof_run_state_name(program->run.state));
        write_padded(prof_format_elapsed(program->run.elapsed).text, 11);
        write_padded(program->run.program, 16);
        prof_text_write_printable(stdout, program->run.command);
        putchar('\n');
    }
    if (isatty(STDOUT_FILENO))
        printf("\nLooked in %s\n", folders);
    return lacks_memory ? PROF_EXIT_BAD_INPUT : 0;
}
