/* `prof-cli run`: runs a command in a private recording folder, waits for it, and reports on all
 * that it and its child processes recorded. */
#include "cli/commands.h"
#include "cli/event-recorder.h"
#include "cli/outputs.h"
#include "cli/sudden-exit.h"
#include "core/base/descriptors.h"
#include "core/base/out-of-memory.h"
#include "core/findings/launch-advice.h"
#include "core/formats/load.h"
#include "core/launch/launch.h"
#include "segment/ticks.h"
#include "snapshot/output/name-guard.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>

/* As in a shell. */
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127
#define EXIT_SIGNALLED 128

/* A ring grows only as it is used. A larger one lets a burst wait for the trace's reader. */
#define RECORDED_RING "8M"

#define SURVIVOR_CHECKS 10
#define SURVIVOR_CHECK_US 10000
#define REPORT_BUFFER_BYTES 65536

/* As waitpid() for any child, without waiting. */
static pid_t reap(const ProfLaunch *launch, int *status)
{
    pid_t ended = waitpid(-1, status, WNOHANG);
    if (ended > 0)
        prof_run_keeper_note_status(launch->keeper, ended, *status);
    return ended;
}

/* Waits for the command, and returns its wait status. Signals are passed on to it rather than
 * ending prof-cli, so that the report is still written. Those from the terminal have reached the
 * command already. */
static int wait_and_forward(const ProfLaunch *launch, pid_t child, const sigset_t *signals)
{
    int status = 0;
    for (pid_t ended; (ended = reap(launch, &status)) != child && ended >= 0;) {
        if (ended > 0)
            continue; /* an orphan of the command's */
        siginfo_t info;
        int number = sigwaitinfo(signals, &info);
        if (number > 0 && number != SIGCHLD && info.si_code != SI_KERNEL)
            kill(child, number);
    }
    return status;
}

/* As the subreaper, prof-cli inherits the processes that the command left running. Some end just
 * after the command, so they get a short while. */
static gboolean has_survivors(const ProfLaunch *launch)
{
    for (int checks = 0; checks < SURVIVOR_CHECKS;) {
        pid_t ended = reap(launch, &(int){0});
        if (ended < 0)
            return FALSE;
        if (ended == 0) {
            g_usleep(SURVIVOR_CHECK_US);
            checks++;
        }
    }
    return TRUE;
}

/* `*recorder` is set if an output needs events. */
static gboolean run_command(const ProfLaunch *launch, const ProfOutputs *outputs,
                            ProfEventRecorder **recorder, int *exit_status)
{
    GStrv command = launch->command->arguments;
    static const int awaited[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2};
    sigset_t signals, previous;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(awaited); i++)
        sigaddset(&signals, awaited[i]);
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigprocmask(SIG_BLOCK, &signals, &previous);

    /* Not GSubprocess, which would change the command's signal mask and descriptors. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &previous);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child;
    int error = posix_spawnp(&child, command[0], NULL, &attributes, command, launch->environment);
    posix_spawnattr_destroy(&attributes);
    if (error) {
        prof_cli_say("Cannot run “%s”: %s", command[0], g_strerror(error));
        *exit_status = error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
        return FALSE;
    }

    prof_sudden_exit_set_launch(launch->folder, child);
    /* Only now, so that the command has the limit that it would have had. */
    prof_descriptors_raise_limit();
    if (prof_event_recorder_is_needed(outputs))
        *recorder = prof_event_recorder_start(outputs, launch->keeper);
    int status = wait_and_forward(launch, child, &signals);
    if (WIFSIGNALED(status))
        prof_cli_say("“%s” was ended by a signal: %s", command[0], g_strsignal(WTERMSIG(status)));
    *exit_status = WIFSIGNALED(status) ? EXIT_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
    return TRUE;
}

/* So that the reports of a job's ranks, which end together, do not mix line by line. */
static void print_buffered(const ProfFormat *format, const ProfSnapshot *snapshot,
                           const ProfReportFlags *flags)
{
    static char buffer[REPORT_BUFFER_BYTES];
    FILE *out = fdopen(dup(STDERR_FILENO), "w");
    if (!out)
        return;
    setvbuf(out, buffer, _IOFBF, REPORT_BUFFER_BYTES);
    prof_abort_if_error(
        format->write(out, &(ProfExport){.snapshot = snapshot, .report = flags->options}));
    fclose(out);
    g_autoptr(GError) error = NULL;
    if (!prof_report_flags_check_names(flags, snapshot, &error))
        prof_cli_say("%s", error->message);
}

static void print_diagnosis(const ProfLaunch *launch, const ProfSnapshot *snapshot)
{
    const ProfOpenclSetup *setup = &launch->opencl;
    gboolean has_layer = FALSE;
    for (const ProfRun *run = snapshot->runs; run; run = run->next)
        has_layer |= run->has_layer;
    if (has_layer && setup->layerless_loader && setup->capable_loader)
        prof_cli_say("%s ignores layers, so %s was used in its place", setup->layerless_loader,
                     setup->capable_loader);
    g_autofree char *explanation = prof_launch_explain(launch, snapshot, !launch->keeps_folder);
    if (explanation)
        prof_cli_say("%s", explanation);
    if (launch->perf_refusal && snapshot->runs)
        prof_cli_say("Perf events were refused (%s), so a timer took the samples and the waits are "
                     "estimates",
                     launch->perf_refusal);
    if (!snapshot->runs && !(launch->command->features & PROF_FEATURE_SAMPLES))
        prof_cli_say("To see where any program spends its time, run it again with --with samples");
    if (launch->keeps_folder)
        prof_cli_say("The command left processes running, so its folder is kept. For what they go "
                     "on to record: prof-cli report %s",
                     prof_run_keeper_get_folder(launch->keeper));
}

static gboolean report(const ProfOutputs *outputs, ProfEventRecorder *recorder,
                       const ProfLaunch *launch, GError **error)
{
    prof_launch_finish_sampling(launch);
    g_autoptr(GPtrArray) paths = prof_run_keeper_finish(launch->keeper);
    /* The files first: printing can be cut short by a closed pipe. */
    gboolean saved = prof_outputs_save(outputs, paths, PROF_DETAIL_RUNS, error);
    signal(SIGPIPE, SIG_IGN);
    saved = (!recorder || prof_event_recorder_finish(recorder, saved ? error : NULL)) && saved;
    const ProfFormat *format = outputs->chosen;
    if (!format || format->needs == PROF_DETAIL_EVENTS)
        format = prof_format_by_name("tree", NULL);
    g_autoptr(ProfSnapshot) snapshot = prof_load_sources(
        paths,
        &(ProfLoadOptions){.merges_runs = prof_sources_are_many(paths) &&
                                          prof_outputs_merge_runs(outputs, format)},
        saved ? error : NULL);
    if (!snapshot)
        return FALSE;
    if (snapshot->runs)
        print_buffered(format, snapshot, &outputs->report);
    print_diagnosis(launch, snapshot);
    /* Only rank 1 warns, so that an MPI job prints the warning once. */
    for (GStrv each = outputs->patterns;
         each && *each && snapshot->runs && snapshot->runs->rank == 1; each++)
        if (!prof_output_pattern_has(*each, 'r') && !prof_output_pattern_has(*each, 'p'))
            prof_cli_say("Each rank replaces “%s”. Put %%r in its name", *each);
    if (paths->len == 0 && outputs->patterns)
        prof_cli_say("No file was saved");
    return saved;
}

static void say_of_other_run(const char *path, const char *moved_to)
{
    prof_cli_say(
        "Another process saved “%s” during this run, and that file is now “%s”. Put %%p in "
        "the name, or %%r with a different PROF_RANK for each process",
        path, moved_to);
}

int prof_cli_run(GStrv *arguments)
{
    static ProfNameGuard name_guard = {.on_moved = say_of_other_run};
    name_guard.started_at = prof_read_clock(CLOCK_REALTIME);
    prof_name_guard_set(&name_guard);

    g_autoptr(GError) error = NULL;
    g_auto(ProfOutputs) outputs = {0};
    g_autoptr(GOptionContext) context = g_option_context_new("-- COMMAND…");
    g_option_context_set_summary(
        context, "Run a command with its OpenCL commands captured, print a report on it and "
                 "its\nchild processes to stderr, and exit with its status.");
    g_option_context_set_strict_posix(context, TRUE);
    prof_outputs_add_options(&outputs, context);
    gboolean no_opencl = FALSE;
    g_auto(GStrv) with = NULL, without = NULL;
    g_autofree char *names = prof_features_dup_names(G_MAXUINT);
    g_autofree char *with_help = g_strconcat("Record these, separated by commas: ", names, NULL);
    const GOptionEntry entries[] = {
        {"with", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &with, with_help, "LIST"},
        {"without", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &without, "Do not record these", "LIST"},
        {"no-opencl", 0, 0, G_OPTION_ARG_NONE, &no_opencl, "The same as --without opencl", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_option_context_add_main_entries(context, entries, NULL);
    ProfFeatures features;
    if (!prof_cli_parse(context, arguments, &error) ||
        !prof_outputs_check(&outputs, TRUE, &error) ||
        !prof_features_parse((const char *const *)with, (const char *const *)without, no_opencl,
                             &features, &error))
        return prof_cli_fail(error);
    const char *const *words = (const char *const *)*arguments + 1;
    if (!words[0]) {
        prof_cli_say("run needs a command: prof-cli run -- COMMAND…");
        return PROF_EXIT_BAD_INPUT;
    }

    if (outputs.chosen && outputs.chosen->needs == PROF_DETAIL_EVENTS &&
        !prof_event_recorder_is_needed(&outputs)) {
        prof_cli_say("run needs a file for the format %s: -o FILE%s", outputs.chosen->name,
                     outputs.chosen->ending);
        return PROF_EXIT_BAD_INPUT;
    }

    g_autoptr(ProfCommandLine) command = prof_command_line_new(words, NULL, features);
    g_autoptr(ProfLaunch) launch =
        prof_launch_new(command, prof_event_recorder_is_needed(&outputs), &error);
    if (!launch)
        return prof_cli_fail(error);
    prof_cli_say_notices(launch->notices);
    if (prof_event_recorder_is_needed(&outputs))
        launch->environment =
            g_environ_setenv(launch->environment, "PROF_RING", RECORDED_RING, FALSE);
    /* An inherited child, such as a shell's >(tee log), could not be told from a process that the
     * command left running. */
    gboolean had_children = waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0;
    int status;
    ProfEventRecorder *recorder = NULL;
    if (!run_command(launch, &outputs, &recorder, &status))
        return status;
    launch->keeps_folder = !had_children && has_survivors(launch);
    gboolean is_saved = report(&outputs, recorder, launch, &error);
    if (!is_saved) {
        prof_cli_fail(error);
        status = status != 0 ? status : PROF_EXIT_BAD_INPUT;
    }
    if (!is_saved || prof_outputs_have_excess()) {
        launch->keeps_folder = TRUE;
        prof_cli_say("The recording is kept; read it with: prof-cli report %s",
                     prof_run_keeper_get_folder(launch->keeper));
    }
    if (launch->keeps_folder && !prof_run_keeper_leave_folder(launch->keeper))
        prof_cli_say("That folder lacks some processes that have ended: they could not be written "
                     "there");
    return status;
}
