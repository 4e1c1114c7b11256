/* `prof-cli list`: prints the programs that are running with libprof, or have left a segment. */
#include "cli/commands.h"
#include "core/discovery/launches.h"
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

static void say_left_folders(void)
{
    g_autoptr(GPtrArray) folders = prof_launches_list_left_folders();
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < folders->len; i++) {
        const char *folder = folders->pdata[i];
        g_ptr_array_add(
            notices,
            g_strdup_printf(
                "A launcher that has gone left a recording%s. Until you "
                "delete it, read it with: prof-cli report %s",
                prof_launches_is_incomplete(folder) ? ", which lacks some processes" : "", folder));
    }
    prof_cli_say_notices(notices);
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
        say_left_folders();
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
    fflush(stdout);
    say_left_folders();
    return lacks_memory ? PROF_EXIT_BAD_INPUT : 0;
}
