#include "core/doctor/probe-run.h"

#include "base/atomics.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define POLL_NS 10000000
#define OUTPUT_BYTES 2048
#define OUTPUT_LINES 8

/* A process that is stuck inside the kernel's driver outlives SIGKILL. */
#define KILL_WAIT_US (2 * G_USEC_PER_SEC)

typedef struct {
    GPid pid;
    int output;
    const ProfProbeResults *shared;
    sigset_t signals;
} Child;

/* Settings that would have the probe write over the user's files, or lose commands, stay out. */
static GStrv make_environment(const ProfLaunch *launch)
{
    GStrv environment = launch ? g_strdupv(launch->environment) : g_get_environ();
    static const char *const dropped[] = {"PROF_CSV", "PROF_PRINT", "PROF_RING", "PROF_MEMORY"};
    for (size_t i = 0; i < G_N_ELEMENTS(dropped); i++)
        environment = g_environ_unsetenv(environment, dropped[i]);
    /* In case the user has set the layer. */
    return launch ? environment : g_environ_setenv(environment, "PROF_OFF", "1", TRUE);
}

static void set_up_child(gpointer mask)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    sigprocmask(SIG_SETMASK, mask, NULL);
}

/* Keeps only the end, so that a driver that never stops printing costs nothing. */
static void read_output(int fd, GString *output)
{
    char buffer[65536];
    ssize_t length = read(fd, buffer, sizeof buffer);
    g_string_append_len(output, buffer, MAX(length, 0));
    if (output->len > OUTPUT_BYTES)
        g_string_erase(output, 0, (gssize)(output->len - OUTPUT_BYTES));
}

/* It is left to be waited for, so that its pid still stands for its group. */
static gboolean has_ended(GPid pid, siginfo_t *ending)
{
    *ending = (siginfo_t){0};
    return waitid(P_PID, (id_t)pid, ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending->si_pid;
}

/* Returns FALSE if the probe hangs, or the doctor is to stop. */
static gboolean await_end(ProfCheckup *checkup, const Child *child, GString *output,
                          siginfo_t *ending)
{
    uint32_t steps = 0;
    gint64 progress_at = g_get_monotonic_time();
    while (!has_ended(child->pid, ending)) {
        int number = sigtimedwait(&child->signals, NULL, &(struct timespec){.tv_nsec = POLL_NS});
        if (number > 0) {
            checkup->signal = number;
            return FALSE;
        }
        read_output(child->output, output);
        gint64 now = g_get_monotonic_time();
        if (prof_load(child->shared->steps) != steps) {
            steps = prof_load(child->shared->steps);
            progress_at = now;
        } else if (now - progress_at > (gint64)checkup->timeout_s * G_USEC_PER_SEC) {
            return FALSE;
        }
    }
    return TRUE;
}

/* Also ends what the driver has started, such as a compiler. */
static void end_group(GPid pid)
{
    kill(-pid, SIGKILL);
    gint64 deadline = g_get_monotonic_time() + KILL_WAIT_US;
    while (waitpid(pid, NULL, WNOHANG) == 0 && g_get_monotonic_time() < deadline)
        g_usleep(POLL_NS / 1000);
}

#define TERMINATE(text) ((text)[sizeof(text) - 1] = '\0')

/* A driver that crashes may have written anywhere. */
static void copy_results(ProfProbeResults *to, const ProfProbeResults *from)
{
    *to = *from;
    TERMINATE(to->step), TERMINATE(to->error), TERMINATE(to->loader);
    to->device_count = MIN(to->device_count, PROF_PROBE_MAX_DEVICES);
    to->command_count = MIN(to->command_count, PROF_PROBE_MAX_COMMANDS);
    for (ProfProbeDevice *each = to->devices; each < to->devices + PROF_PROBE_MAX_DEVICES; each++) {
        TERMINATE(each->name), TERMINATE(each->platform);
        TERMINATE(each->version), TERMINATE(each->driver);
    }
}

static char *explain_ending(const ProfProbeResults *results, const siginfo_t *ending)
{
    const char *step = *results->step ? results->step : "its start";
    if (ending->si_code != CLD_EXITED)
        return g_strdup_printf("the probe crashed in %s (%s)", step,
                               g_strsignal(ending->si_status));
    if (ending->si_status == 0 && results->is_done)
        return NULL;
    if (*results->error)
        return g_strdup(results->error);
    return g_strdup_printf("the probe exited with status %d in %s", ending->si_status, step);
}

static void follow(ProfProbeRun *run, ProfCheckup *checkup, const Child *child)
{
    GString *output = g_string_new(NULL);
    siginfo_t ending;
    gboolean ended = await_end(checkup, child, output, &ending);
    end_group(child->pid);
    read_output(child->output, output);
    run->output = g_string_free(output, FALSE);
    copy_results(&run->results, child->shared);
    run->problem = ended ? explain_ending(&run->results, &ending)
                         : g_strdup_printf("%s did not return within %u s", run->results.step,
                                           checkup->timeout_s);
}

/* One that is ignored, as under nohup, stays so. */
static void block_stop_signals(sigset_t *signals, sigset_t *previous)
{
    static const int stopping[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigemptyset(signals);
    for (size_t i = 0; i < G_N_ELEMENTS(stopping); i++) {
        struct sigaction action;
        if (sigaction(stopping[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(signals, stopping[i]);
    }
    sigprocmask(SIG_BLOCK, signals, previous);
}

static void spawn_and_follow(ProfProbeRun *run, ProfCheckup *checkup, ProfProbeRequest request,
                             int fd, const ProfProbeResults *shared)
{
    Child child = {.shared = shared};
    sigset_t previous;
    block_stop_signals(&child.signals, &previous);
    signal(SIGCHLD, SIG_DFL);

    g_autoptr(GError) error = NULL;
    const char *const words[] = {request.program, NULL};
    g_autoptr(ProfCommandLine) command = prof_command_line_new(words, NULL, PROF_FEATURE_OPENCL);
    if (request.has_layer)
        run->launch = prof_launch_new(command, FALSE, &error);
    g_auto(GStrv) environment = make_environment(run->launch);
    int output[2];
    if (!error && g_unix_open_pipe(output, FD_CLOEXEC, &error)) {
        g_spawn_async_with_pipes_and_fds(NULL, words, (const char *const *)environment,
                                         G_SPAWN_DO_NOT_REAP_CHILD, set_up_child, &previous, -1,
                                         output[1], output[1], &fd, &(int){PROF_PROBE_FD}, 1,
                                         &child.pid, NULL, NULL, NULL, &error);
        close(output[1]);
        child.output = output[0];
        fcntl(child.output, F_SETFL, O_NONBLOCK);
        if (!error)
            follow(run, checkup, &child);
        close(child.output);
    }
    if (error)
        run->problem = g_strdup(error->message);
    sigprocmask(SIG_SETMASK, &previous, NULL);
}

ProfProbeRun *prof_probe_run(ProfCheckup *checkup, ProfProbeRequest request)
{
    ProfProbeRun *run = g_new0(ProfProbeRun, 1);
    if (checkup->signal) {
        run->problem = g_strdup(g_strsignal(checkup->signal));
        return run;
    }
    int fd = memfd_create("prof-probe", MFD_CLOEXEC);
    ProfProbeResults *shared =
        fd >= 0 && ftruncate(fd, sizeof *shared) == 0
            ? mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
            : MAP_FAILED;
    if (shared == MAP_FAILED) {
        run->problem = g_strdup_printf("cannot share memory with the probe: %s", g_strerror(errno));
    } else {
        g_strlcpy(shared->release, PROF_VERSION, sizeof shared->release);
        shared->task = request.task;
        shared->device = request.device;
        spawn_and_follow(run, checkup, request, fd, shared);
        munmap(shared, sizeof *shared);
    }
    if (fd >= 0)
        close(fd);
    return run;
}

void prof_probe_run_free(ProfProbeRun *run)
{
    g_clear_pointer(&run->launch, prof_launch_free);
    g_free(run->problem);
    g_free(run->output);
    g_free(run);
}

gboolean prof_probe_run_check(const ProfProbeRun *run, ProfCheckup *checkup, const char *name)
{
    if (!run->problem)
        return TRUE;
    prof_checkup_add(checkup, PROF_CHECK_FAILED, name, "%s the layer, %s",
                     run->launch ? "with" : "without", run->problem);
    g_auto(GStrv) lines = g_strsplit(run->output ? run->output : "", "\n", -1);
    guint count = g_strv_length(lines);
    for (guint i = count - MIN(count, OUTPUT_LINES); i < count; i++)
        if (*lines[i])
            prof_checkup_add_detail(checkup, "> %s", lines[i]);
    return FALSE;
}
