#include "cli/watch.h"

#include "cli/sudden-exit.h"
#include "core/base/input-errors.h"
#include "core/base/out-of-memory.h"
#include "core/base/terminal.h"
#include "core/live/run-set.h"
#include "snapshot/analysis/ranks.h"
#include "snapshot/report/report.h"

#include <signal.h>
#include <unistd.h>

#define PERIOD_US 500000

/* The alternate screen, no cursor, and long lines cut off rather than wrapped. */
#define ENTER_SCREEN "\033[?1049h\033[?25l\033[?7l"
#define LEAVE_SCREEN "\033[?7h\033[?25h\033[?1049l"
#define HOME "\033[H"
#define CLEAR_LINE "\033[2K"
#define CLEAR_BELOW "\033[J"

static void draw(const ProfSnapshot *snapshot, ProfReportOptions options)
{
    ProfTerminalSize size = prof_terminal_size(STDOUT_FILENO);
    g_autofree char *report = NULL;
    size_t length;
    FILE *buffer = prof_abort_if_null(open_memstream(&report, &length));
    options.is_brief = true;
    options.width = size.columns;
    options.height = size.lines > 1 ? size.lines - 1 : 1;
    prof_abort_if_error(prof_report_write(buffer, snapshot, &options));
    fclose(buffer);

    g_auto(GStrv) lines = g_strsplit(g_strchomp(report), "\n", -1);
    guint count = g_strv_length(lines), shown = MIN(count, options.height);
    g_autoptr(GString) screen = g_string_new(HOME);
    for (guint i = 0; i < shown; i++)
        g_string_append_printf(screen, CLEAR_LINE "%s\n", lines[i]);
    g_string_append(screen, CLEAR_BELOW);
    if (shown < count)
        g_string_append_printf(screen, "%u more lines. ", count - shown);
    fputs(g_string_append(screen, "Ctrl+C ends this, and prints the report.")->str, stdout);
}

/* Only a tree has levels for --depth. */
static const ProfFormat *format_for(const ProfOutputs *outputs)
{
    return outputs->chosen ? outputs->chosen
                           : prof_format_by_name(outputs->report.depth ? "tree" : "table", NULL);
}

static ProfReportOptions options_for(const ProfOutputs *outputs)
{
    ProfReportOptions options = outputs->report.options;
    options.is_flat = g_str_equal(format_for(outputs)->name, "table");
    options.has_colour = prof_report_wants_colour(stdout);
    return options;
}

static void print_report(const ProfOutputs *outputs, const ProfSnapshot *snapshot)
{
    prof_abort_if_error(format_for(outputs)->write(
        stdout, &(ProfExport){.snapshot = snapshot, .report = outputs->report.options}));
}

static void print_and_flush(const char *text)
{
    fputs(text, stdout);
    fflush(stdout);
}

/* Returns (transfer full) the last snapshot. */
static ProfSnapshot *refresh_until_done(const ProfOutputs *outputs, ProfRunSet *runs,
                                        gboolean is_on_screen)
{
    static const int awaited[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGWINCH};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(awaited); i++)
        sigaddset(&signals, awaited[i]);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    g_autoptr(ProfSnapshot) snapshot = NULL;
    for (int signal_number = -1;;) {
        gint64 start = g_get_monotonic_time();
        ProfSnapshot *earlier = snapshot;
        snapshot = prof_run_set_read(runs, earlier);
        prof_snapshot_free(earlier);
        prof_abort_if_false(prof_ranks_add_all(snapshot));
        if (!prof_snapshot_has_running_run(snapshot) || ferror(stdout) ||
            (signal_number > 0 && signal_number != SIGWINCH && signal_number != SIGTSTP))
            return g_steal_pointer(&snapshot);
        if (is_on_screen)
            draw(snapshot, options_for(outputs));
        else
            print_report(outputs, snapshot);
        print_and_flush(is_on_screen ? "" : "\n");

        /* A large profile gets no more than a fifth of a core. */
        gint64 pause = MAX(PERIOD_US, 4 * (g_get_monotonic_time() - start));
        signal_number =
            sigtimedwait(&signals, NULL,
                         &(struct timespec){pause / G_USEC_PER_SEC, pause % G_USEC_PER_SEC * 1000});
        if (signal_number == SIGTSTP) {
            print_and_flush(is_on_screen ? LEAVE_SCREEN : "");
            raise(SIGSTOP);
            print_and_flush(is_on_screen ? ENTER_SCREEN : "");
        }
    }
}

gboolean prof_watch(const ProfOutputs *outputs, const GPtrArray *paths, GError **error)
{
    if (outputs->patterns || (outputs->chosen && !prof_format_is_report(outputs->chosen)))
        return prof_set_invalid_data(error, "--watch shows a table or a tree, and saves no files");
    g_autoptr(ProfRunSet) runs = prof_run_set_new((ProfRunSetOptions){.reads_totals = TRUE});
    for (guint i = 0; i < paths->len; i++) {
        if (!prof_is_segment_path(paths->pdata[i]))
            return prof_set_invalid_data(error, "--watch needs a program, but “%s” is a saved file",
                                         (char *)paths->pdata[i]);
        if (!prof_run_set_open(runs, paths->pdata[i], error))
            return FALSE;
    }
    gboolean is_on_screen = isatty(STDOUT_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    prof_sudden_exit_set_terminal_reset(is_on_screen ? LEAVE_SCREEN : NULL);
    print_and_flush(is_on_screen ? ENTER_SCREEN : "");
    g_autoptr(ProfSnapshot) last = refresh_until_done(outputs, runs, is_on_screen);
    print_and_flush(is_on_screen ? LEAVE_SCREEN : "");
    prof_sudden_exit_set_terminal_reset(NULL);
    print_report(outputs, last);
    return prof_report_flags_check_names(&outputs->report, last, error);
}
