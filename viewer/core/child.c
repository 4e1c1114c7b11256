#include "core/child.h"

#include "segment/quiet-write.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <pty.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#define OUTPUT_PERIOD_MS 100
#define STOP_POLL_MS 50
#define STOP_PATIENCE_US (3 * G_USEC_PER_SEC)
#define READS_PER_TURN 32 /* more than a terminal holds */

/* A terminal rather than a pipe, so that the program writes each line as it comes. */
typedef struct {
    ProfChild *child;
    int fd;
    int echo_fd; /* or -1 */
    guint source;
} Channel;

struct _ProfChild {
    GObject parent_instance;
    ProfLaunch *launch;
    char *name;
    gboolean shares_terminal;
    Channel channels[2];
    ProfOutputLog *output;
    guint output_source;
    ProfChildState state;
    gint64 started_at, kill_at;
};

G_DEFINE_FINAL_TYPE(ProfChild, prof_child, G_TYPE_OBJECT)

static guint output_signal, ended_signal;

static void announce_output(gpointer data)
{
    ProfChild *self = data;
    self->output_source = 0;
    g_signal_emit(self, output_signal, 0);
}

/* Returns whether there may be more. */
static gboolean read_output(Channel *channel)
{
    ProfChild *self = channel->child;
    for (int i = 0; i < READS_PER_TURN; i++) {
        char bytes[4096];
        ssize_t length = read(channel->fd, bytes, sizeof bytes);
        if (length <= 0)
            return length < 0 && (errno == EAGAIN || errno == EINTR);
        prof_output_log_append(self->output, bytes, (size_t)length);
        if (channel->echo_fd >= 0)
            prof_write_quietly(channel->echo_fd, bytes, (size_t)length);
        if (!self->output_source)
            self->output_source = g_timeout_add_once(OUTPUT_PERIOD_MS, announce_output, self);
    }
    return TRUE;
}

static gboolean on_readable(int fd G_GNUC_UNUSED, GIOCondition condition G_GNUC_UNUSED,
                            gpointer data)
{
    Channel *channel = data;
    if (!read_output(channel))
        channel->source = 0;
    return channel->source != 0;
}

/* Returns the program's end, or -1. */
static int open_channel(ProfChild *self, Channel *channel, int echo_fd, GError **error)
{
    int programs_end;
    *channel = (Channel){.child = self, .fd = -1, .echo_fd = self->shares_terminal ? echo_fd : -1};
    if (openpty(&channel->fd, &programs_end, NULL, NULL, &(struct winsize){40, 120, 0, 0}) != 0) {
        g_set_error(error, G_IO_ERROR, g_io_error_from_errno(errno),
                    _("Cannot open a terminal for the output: %s"), g_strerror(errno));
        return -1;
    }
    struct termios modes;
    tcgetattr(programs_end, &modes);
    cfmakeraw(&modes);
    tcsetattr(programs_end, TCSANOW, &modes);
    g_unix_set_fd_nonblocking(channel->fd, TRUE, NULL);
    /* Level with the readings and below drawing, so that a flood of output starves neither. */
    channel->source = g_unix_fd_add_full(G_PRIORITY_DEFAULT_IDLE, channel->fd, G_IO_IN | G_IO_HUP,
                                         on_readable, channel, NULL);
    return programs_end;
}

static gboolean own_outputs_differ(void)
{
    struct stat out, errors;
    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &errors) == 0 &&
           (out.st_dev != errors.st_dev || out.st_ino != errors.st_ino);
}

/* One channel keeps stdout and stderr in order, so there are two only if they go separate ways. */
static gboolean connect_outputs(ProfChild *self, GSubprocessLauncher *launcher, GError **error)
{
    int out = open_channel(self, &self->channels[0], STDOUT_FILENO, error);
    if (out < 0)
        return FALSE;
    g_subprocess_launcher_take_stdout_fd(launcher, out);
    int errors = self->shares_terminal && own_outputs_differ()
                     ? open_channel(self, &self->channels[1], STDERR_FILENO, error)
                     : dup(out);
    g_subprocess_launcher_take_stderr_fd(launcher, errors);
    return !error || !*error;
}

/* A session of its own lets one signal reach all its processes. */
static void set_up_process(gpointer unused G_GNUC_UNUSED)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGHUP);
}

static void on_process_ended(GObject *object, GAsyncResult *result G_GNUC_UNUSED, gpointer data)
{
    g_autoptr(ProfChild) self = data;
    GSubprocess *process = G_SUBPROCESS(object);
    self->state = prof_child_get_state(self);
    self->state.is_running = FALSE;
    if (g_subprocess_get_if_signaled(process))
        self->state.signal = g_subprocess_get_term_sig(process);
    else
        self->state.exit_status = g_subprocess_get_exit_status(process);
    for (size_t i = 0; i < G_N_ELEMENTS(self->channels); i++)
        if (self->channels[i].source)
            read_output(&self->channels[i]);
    g_signal_emit(self, ended_signal, 0);
}

/* GLib words a failure as "Failed to execute child process “x” (cause)". */
static void explain_failure(const ProfCommandLine *command, const GError *cause, GError **error)
{
    g_autofree char *name = g_filename_display_name(command->arguments[0]);
    g_autofree char *here = g_canonicalize_filename(command->arguments[0], command->folder);
    gboolean is_missing = g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT);
    if (is_missing && !strchr(name, '/') && g_file_test(here, G_FILE_TEST_IS_REGULAR))
        g_set_error(error, cause->domain, cause->code,
                    _("There is no command “%s”. For the file in this folder, write ./%s"), name,
                    name);
    else if (is_missing || g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_ACCES))
        g_set_error(error, cause->domain, cause->code, _("Cannot run “%s”: %s"), name,
                    g_strerror(is_missing ? ENOENT : EACCES));
    else
        g_propagate_error(error, g_error_copy(cause));
}

static gboolean spawn(ProfChild *self, GError **error)
{
    const ProfCommandLine *command = self->launch->command;
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        self->shares_terminal ? G_SUBPROCESS_FLAGS_STDIN_INHERIT : G_SUBPROCESS_FLAGS_NONE);
    g_subprocess_launcher_set_environ(launcher, self->launch->environment);
    g_subprocess_launcher_setenv(launcher, "TERM", "dumb", TRUE);
    g_subprocess_launcher_setenv(launcher, "PWD", command->folder, TRUE);
    g_subprocess_launcher_set_cwd(launcher, command->folder);
    g_subprocess_launcher_set_child_setup(launcher, set_up_process, NULL, NULL);
    if (!connect_outputs(self, launcher, error))
        return FALSE;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)command->arguments, &cause);
    if (!process) {
        explain_failure(command, cause, error);
        return FALSE;
    }
    /* It is NULL if the process is gone already. */
    const char *pid = g_subprocess_get_identifier(process);
    self->state =
        (ProfChildState){.pid = pid ? (int)g_ascii_strtoll(pid, NULL, 10) : 0, .is_running = TRUE};
    self->started_at = g_get_monotonic_time();
    g_subprocess_wait_async(process, NULL, on_process_ended, g_object_ref(self));
    return TRUE;
}

ProfChild *prof_child_start(const ProfCommandLine *command, gboolean shares_terminal,
                            GError **error)
{
    g_autoptr(ProfChild) self = g_object_new(PROF_TYPE_CHILD, NULL);
    self->name = g_filename_display_basename(command->arguments[0]);
    self->shares_terminal = shares_terminal;
    self->launch = prof_launch_new(command, error);
    return self->launch && spawn(self, error) ? g_steal_pointer(&self) : NULL;
}

ProfChild *prof_child_start_again(ProfChild *self, GError **error)
{
    return prof_child_start(self->launch->command, self->shares_terminal, error);
}

static gboolean signal_group(ProfChild *self, int number)
{
    return self->state.pid > 0 && kill(-self->state.pid, number) == 0;
}

static gboolean follow_up_stop(gpointer data)
{
    ProfChild *self = data;
    gboolean is_due = g_get_monotonic_time() >= self->kill_at;
    if (signal_group(self, is_due ? SIGKILL : 0) && !is_due)
        return G_SOURCE_CONTINUE;
    if (self->state.is_running && g_get_monotonic_time() < self->kill_at + STOP_PATIENCE_US)
        return G_SOURCE_CONTINUE;
    if (g_application_get_default())
        g_application_release(g_application_get_default());
    return G_SOURCE_REMOVE;
}

void prof_child_stop(ProfChild *self)
{
    if (self->state.was_stopped)
        return;
    self->state.was_stopped = TRUE;
    signal_group(self, SIGTERM);
    signal_group(self, SIGCONT);
    self->kill_at = g_get_monotonic_time() + STOP_PATIENCE_US;
    /* The viewer stays to see it through, even with its window closed. */
    if (g_application_get_default())
        g_application_hold(g_application_get_default());
    g_timeout_add_full(G_PRIORITY_DEFAULT, STOP_POLL_MS, follow_up_stop, g_object_ref(self),
                       g_object_unref);
}

const ProfLaunch *prof_child_get_launch(ProfChild *self)
{
    return self->launch;
}

const char *prof_child_get_name(ProfChild *self)
{
    return self->name;
}

ProfOutputLog *prof_child_get_output(ProfChild *self)
{
    return self->output;
}

ProfChildState prof_child_get_state(ProfChild *self)
{
    ProfChildState state = self->state;
    if (state.is_running)
        state.elapsed = (uint64_t)(g_get_monotonic_time() - self->started_at) * 1000;
    return state;
}

static void prof_child_finalize(GObject *object)
{
    ProfChild *self = PROF_CHILD(object);
    for (size_t i = 0; i < G_N_ELEMENTS(self->channels); i++) {
        g_clear_handle_id(&self->channels[i].source, g_source_remove);
        if (self->channels[i].fd >= 0)
            close(self->channels[i].fd);
    }
    g_clear_handle_id(&self->output_source, g_source_remove);
    g_clear_pointer(&self->launch, prof_launch_free);
    prof_output_log_free(self->output);
    g_free(self->name);
    G_OBJECT_CLASS(prof_child_parent_class)->finalize(object);
}

static void prof_child_class_init(ProfChildClass *class)
{
    G_OBJECT_CLASS(class)->finalize = prof_child_finalize;
    output_signal = g_signal_new("output", PROF_TYPE_CHILD, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
    ended_signal = g_signal_new("ended", PROF_TYPE_CHILD, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void prof_child_init(ProfChild *self)
{
    self->output = prof_output_log_new();
    self->channels[0].fd = self->channels[1].fd = -1;
}
