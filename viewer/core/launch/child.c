#include "core/launch/child.h"

#include "core/launch/descendants.h"
#include "core/launch/output-reader.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define POLL_MS 100
#define STOP_TIMEOUT_US (3 * G_USEC_PER_SEC)

struct _ProfChild {
    GObject parent_instance;
    ProfLaunch *launch;
    char *name;
    gboolean shares_terminal;
    ProfOutputLog *output;
    ProfChildState state;
    gint64 started_at, kill_at;
    guint survivors_source;

    /* Set by the thread that waits for the process. */
    gint64 ended_at;
    int wait_status;
};

G_DEFINE_FINAL_TYPE(ProfChild, prof_child, G_TYPE_OBJECT)

static guint ended_signal;
static GList *children;

/* In a session of its own, the command and all its descendants can be found by the session id. */
static void set_up_process(gpointer unused G_GNUC_UNUSED)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGHUP);
}

static gboolean check_survivors(gpointer data)
{
    ProfChild *self = data;
    self->state.has_survivors = prof_descendants_signal(self->state.pid, NULL, 0);
    if (self->state.has_survivors)
        return G_SOURCE_CONTINUE;
    self->survivors_source = 0;
    g_signal_emit(self, ended_signal, 0);
    return G_SOURCE_REMOVE;
}

static void on_process_ended(gpointer data)
{
    g_autoptr(ProfChild) self = data;
    self->state.is_running = FALSE;
    self->state.elapsed = (uint64_t)(self->ended_at - self->started_at) * 1000;
    if (WIFSIGNALED(self->wait_status))
        self->state.signal = WTERMSIG(self->wait_status);
    else
        self->state.exit_status = WEXITSTATUS(self->wait_status);
    if (check_survivors(self))
        self->survivors_source = g_timeout_add(POLL_MS, check_survivors, self);
}

static void await_process(ProfChild *self)
{
    while (waitpid(self->state.pid, &self->wait_status, 0) < 0 && errno == EINTR)
        continue;
    self->ended_at = g_get_monotonic_time();
    prof_run_keeper_note_status(self->launch->keeper, self->state.pid, self->wait_status);
    g_idle_add_once(on_process_ended, self);
}

/* GLib words a failure as "Failed to execute child process “x” (cause)". */
static void explain_failure(const ProfCommandLine *command, const GError *cause, GError **error)
{
    g_autofree char *name = g_filename_display_name(command->arguments[0]);
    g_autofree char *here = g_canonicalize_filename(command->arguments[0], command->folder);
    gboolean is_missing = g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT);
    is_missing &= g_file_test(command->folder, G_FILE_TEST_IS_DIR);
    gboolean is_here = g_file_test(here, G_FILE_TEST_IS_REGULAR);
    if (is_missing && is_here && !strchr(name, '/'))
        g_set_error(error, cause->domain, cause->code,
                    _("There is no command “%s”. For the file in this folder, write ./%s"), name,
                    name);
    else if (is_missing && is_here)
        g_set_error(error, cause->domain, cause->code,
                    _("Cannot run “%s”: the interpreter that it names is missing"), name);
    else if (is_missing || g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_ACCES))
        g_set_error(error, cause->domain, cause->code, _("Cannot run “%s”: %s"), name,
                    g_strerror(is_missing ? ENOENT : EACCES));
    else
        g_propagate_error(error, g_error_copy(cause));
}

static gboolean spawn(ProfChild *self, GError **error)
{
    ProfLaunch *launch = self->launch;
    const ProfCommandLine *command = launch->command;
    launch->environment = g_environ_setenv(launch->environment, "TERM", "dumb", TRUE);
    launch->environment = g_environ_setenv(launch->environment, "PWD", command->folder, TRUE);
    int outputs[2];
    if (!prof_output_reader_start(self->output, self->shares_terminal, outputs, error))
        return FALSE;

    g_autoptr(GError) cause = NULL;
    self->started_at = g_get_monotonic_time();
    self->state.is_running = g_spawn_async_with_fds(
        command->folder, command->arguments, launch->environment,
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
            (self->shares_terminal ? G_SPAWN_CHILD_INHERITS_STDIN : 0),
        set_up_process, NULL, &self->state.pid, -1, outputs[0], outputs[1], &cause);
    close(outputs[0]);
    close(outputs[1]);
    if (!self->state.is_running)
        explain_failure(command, cause, error);
    return self->state.is_running;
}

typedef struct {
    ProfChild *child;
    const ProfCommandLine *command;
    GError **error;
    GAsyncQueue *done;
    gboolean has_started;
} Start;

/* A thread of its own, since whatever it starts inherits its perf events. A short run is also not
 * timed by a main loop that is busy with the window. */
static gpointer start_and_await(gpointer data)
{
    Start *start = data;
    ProfChild *self = start->child;
    g_autoptr(GAsyncQueue) done = g_async_queue_ref(start->done);
    self->launch = prof_launch_new(start->command, TRUE, start->error);
    gboolean has_started = start->has_started = self->launch && spawn(self, start->error);
    if (has_started)
        g_object_ref(self);
    g_async_queue_push(done, start);
    if (has_started)
        await_process(self);
    return NULL;
}

ProfChild *prof_child_start(const ProfCommandLine *command, gboolean shares_terminal,
                            GError **error)
{
    g_autoptr(ProfChild) self = g_object_new(PROF_TYPE_CHILD, NULL);
    self->name = g_filename_display_basename(command->arguments[0]);
    self->shares_terminal = shares_terminal;
    g_autoptr(GAsyncQueue) done = g_async_queue_new();
    Start start = {self, command, error, done, FALSE};
    g_thread_unref(g_thread_new("await-command", start_and_await, &start));
    g_async_queue_pop(done);
    return start.has_started ? g_steal_pointer(&self) : NULL;
}

ProfChild *prof_child_start_again(ProfChild *self, GError **error)
{
    return prof_child_start(self->launch->command, self->shares_terminal, error);
}

ProfChild *prof_child_start_sampled(ProfChild *self, GError **error)
{
    g_autoptr(ProfCommandLine) command = prof_command_line_copy(self->launch->command);
    command->features |= PROF_FEATURE_SAMPLES;
    return prof_child_start(command, self->shares_terminal, error);
}

static gboolean signal_all(ProfChild *self, int signal_number)
{
    return prof_descendants_signal(self->state.pid, self->launch->folder, signal_number);
}

static gboolean check_stopped(gpointer data)
{
    ProfChild *self = data;
    gboolean is_due = g_get_monotonic_time() >= self->kill_at;
    if (signal_all(self, is_due ? SIGKILL : 0) && !is_due)
        return G_SOURCE_CONTINUE;
    if (self->state.is_running && g_get_monotonic_time() < self->kill_at + STOP_TIMEOUT_US)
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
    signal_all(self, SIGTERM);
    signal_all(self, SIGCONT);
    self->kill_at = g_get_monotonic_time() + STOP_TIMEOUT_US;
    /* Keep the viewer alive until the processes have ended, even if its window is closed. */
    if (g_application_get_default())
        g_application_hold(g_application_get_default());
    g_timeout_add_full(G_PRIORITY_DEFAULT, POLL_MS, check_stopped, g_object_ref(self),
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

void prof_children_remove_recordings(void)
{
    for (GList *child = children; child; child = child->next)
        prof_run_keeper_remove_folder(PROF_CHILD(child->data)->launch->keeper);
}

static void prof_child_finalize(GObject *object)
{
    ProfChild *self = PROF_CHILD(object);
    children = g_list_remove(children, self);
    g_clear_handle_id(&self->survivors_source, g_source_remove);
    g_clear_pointer(&self->launch, prof_launch_free);
    prof_output_log_unref(self->output);
    g_free(self->name);
    G_OBJECT_CLASS(prof_child_parent_class)->finalize(object);
}

static void prof_child_class_init(ProfChildClass *class)
{
    G_OBJECT_CLASS(class)->finalize = prof_child_finalize;
    ended_signal = g_signal_new("ended", PROF_TYPE_CHILD, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void prof_child_init(ProfChild *self)
{
    self->output = prof_output_log_new();
    children = g_list_prepend(children, self);
}
