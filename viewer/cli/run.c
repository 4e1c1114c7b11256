#include "cli/commands.h"
#include "cli/outputs.h"
#include "core/launch.h"
#include "core/programs.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>

/* As in a shell. */
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127
#define EXIT_SIGNALLED 128

/* Signals that are meant for the command are passed on, so that it still gets its report. Those
 * from the terminal have reached it already. Returns its wait status. */
static int wait_and_forward(pid_t child, const sigset_t *signals)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t info;
        int number = sigwaitinfo(signals, &info);
        if (number > 0 && number != SIGCHLD && info.si_code != SI_KERNEL)
            kill(child, number);
    }
    return status;
}

static gboolean run_command(GStrv command, const char *folder, int *exit_status)
{
    static const int awaited[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2};
    sigset_t signals, previous;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(awaited); i++)
        sigaddset(&signals, awaited[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, &previous);

    /* Not GSubprocess, which would change the command's signal mask and descriptors. */
    g_auto(GStrv) environment = prof_launch_dup_environment(folder);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &previous);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child;
    int error = posix_spawnp(&child, command[0], NULL, &attributes, command, environment);
    posix_spawnattr_destroy(&attributes);
    if (error) {
        prof_cli_say("Cannot run “%s”: %s", command[0], g_strerror(error));
        *exit_status = error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
        return FALSE;
    }

    int status = wait_and_forward(child, &signals);
    if (WIFSIGNALED(status))
        prof_cli_say("“%s” was ended by a signal: %s", command[0], g_strsignal(WTERMSIG(status)));
    *exit_status = WIFSIGNALED(status) ? EXIT_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
    return TRUE;
}

static gboolean report(const ProfOutputs *outputs, const char *command, const char *folder,
                       GError **error)
{
    g_autoptr(GPtrArray) paths = prof_programs_list_segments(folder);
    if (paths->len == 0) {
        prof_cli_say("“%s” recorded nothing%s. It must be linked with libprof and reach a zone, "
                     "without PROF_OFF or -DPROF_DISABLE",
                     command, outputs->patterns ? ", so no file was saved" : "");
        return TRUE;
    }
    /* The files first: printing can be cut short by a closed pipe. */
    gboolean saved = prof_outputs_save(outputs, paths, error);
    signal(SIGPIPE, SIG_IGN);
    return prof_outputs_print(outputs, paths, stderr, saved ? error : NULL) && saved;
}

int prof_cli_run(GStrv *arguments)
{
    g_autoptr(GError) error = NULL;
    g_auto(ProfOutputs) outputs = {0};
    g_autoptr(GOptionContext) context = g_option_context_new("-- COMMAND…");
    g_option_context_set_summary(context,
                                 "Run a command, print a report on it and its child processes to "
                                 "stderr,\nand exit with its status.");
    g_option_context_set_strict_posix(context, TRUE);
    prof_outputs_add_options(&outputs, context);
    if (!prof_cli_parse(context, arguments, &error) || !prof_outputs_check(&outputs, &error))
        return prof_cli_fail(error);
    GStrv command = *arguments + 1;
    if (!command[0]) {
        prof_cli_say("run needs a command: prof-cli run -- COMMAND…");
        return PROF_EXIT_BAD_INPUT;
    }

    g_autofree char *folder = prof_launch_make_folder(&error);
    if (!folder)
        return prof_cli_fail(error);
    int status;
    if (run_command(command, folder, &status) && !report(&outputs, command[0], folder, &error)) {
        prof_cli_fail(error);
        prof_cli_say("The recording is kept; read it with: prof-cli report %s/*.profseg", folder);
        return status != 0 ? status : PROF_EXIT_BAD_INPUT;
    }
    prof_launch_remove_folder(folder);
    return status;
}
