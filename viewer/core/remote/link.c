#include "core/remote/link.h"

#include "core/base/input-errors.h"
#include "core/base/wakeup.h"
#include "core/remote/connection.h"

#include <glib/gi18n.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define FIRST_RETRY_MS 500
#define MAX_RETRY_MS 30000

struct _ProfLink {
    GObject parent_instance;
    char *command;
    GStrv arguments;
    GThread *thread;
    int wake_fd;
    gboolean is_stopping, wants_retry; /* atomic */
    GSource *changed_wakeup;

    GMutex status_mutex;
    ProfLinkState state;
    char *problem;
    GPtrArray *programs;
    gint64 listed_at;

    GMutex channels_mutex; /* held while a receiver reads, which can take long */
    GPtrArray *receivers;  /* by channel; NULL once detached */
    GString *requests;
};

G_DEFINE_FINAL_TYPE(ProfLink, prof_link, G_TYPE_OBJECT)

static guint changed_signal;

#define LOCK(mutex) g_autoptr(GMutexLocker) locker_ G_GNUC_UNUSED = g_mutex_locker_new(mutex)

static void set_state(ProfLink *self, ProfLinkState state, const GError *problem)
{
    LOCK(&self->status_mutex);
    self->state = state;
    g_free(self->problem);
    self->problem = problem ? g_strdup(problem->message) : NULL;
    prof_wakeup_schedule(self->changed_wakeup);
}

static void read_programs(ProfLink *self, ProfUnpacker *in)
{
    GPtrArray *programs = prof_unpack_programs(in);
    LOCK(&self->status_mutex);
    g_ptr_array_unref(self->programs);
    self->programs = programs;
    self->listed_at = g_get_monotonic_time();
    self->state = PROF_LINK_UP;
    prof_wakeup_schedule(self->changed_wakeup);
}

static void dispatch_chunk(ProfLink *self, ProfWireChunk *chunk, uint64_t *channel)
{
    if (chunk->type == PROF_WIRE_PROGRAMS) {
        read_programs(self, &chunk->body);
        return;
    }
    if (chunk->type == PROF_WIRE_CHANNEL || chunk->type == PROF_WIRE_GONE)
        *channel = prof_unpack(&chunk->body, UINT64_MAX);
    LOCK(&self->channels_mutex);
    if (*channel < self->receivers->len && self->receivers->pdata[*channel])
        prof_receiver_read(self->receivers->pdata[*channel], chunk);
}

static void send_requests(ProfLink *self, ProfConnection *connection, gboolean is_new)
{
    LOCK(&self->channels_mutex);
    if (is_new)
        g_string_truncate(self->requests, 0);
    for (guint i = 0; is_new && i < self->receivers->len; i++)
        if (self->receivers->pdata[i])
            prof_receiver_pack_request(self->receivers->pdata[i], self->requests, i);
    prof_connection_send(connection, self->requests);
}

static void run_connection(ProfLink *self, GError **error)
{
    g_autoptr(ProfConnection) connection =
        prof_connection_open((const char *const *)self->arguments,
                             prof_link_get_state(self) == PROF_LINK_CONNECTING, error);
    if (!connection)
        return;
    send_requests(self, connection, TRUE);
    for (uint64_t channel = UINT64_MAX; !*error && !g_atomic_int_get(&self->is_stopping);) {
        ProfWireChunk chunk;
        if (prof_connection_receive(connection, self->wake_fd, &chunk, error)) {
            dispatch_chunk(self, &chunk, &channel);
            if (chunk.body.is_broken)
                prof_set_invalid_data(error, _("what it sends is damaged, or past the limits"));
        } else if (!*error && g_atomic_int_get(&self->wants_retry) &&
                   prof_link_get_state(self) != PROF_LINK_UP) {
            prof_set_invalid_data(error, _("the last attempt got no answer"));
        } else if (!*error) {
            eventfd_read(self->wake_fd, &(eventfd_t){0});
            send_requests(self, connection, FALSE);
        }
    }
}

/* With an `ms` of -1, waits until the user asks for a retry. */
static void wait_to_retry(ProfLink *self, int ms)
{
    while (!g_atomic_int_get(&self->is_stopping) && !g_atomic_int_get(&self->wants_retry) &&
           poll(&(struct pollfd){.fd = self->wake_fd, .events = POLLIN}, 1, ms) != 0)
        eventfd_read(self->wake_fd, &(eventfd_t){0});
}

static gpointer run_link(gpointer data)
{
    ProfLink *self = data;
    for (int retry_ms = -1; !g_atomic_int_get(&self->is_stopping);) {
        g_autoptr(GError) error = NULL;
        gint64 start = g_get_monotonic_time();
        g_atomic_int_set(&self->wants_retry, FALSE);
        run_connection(self, &error);
        /* A connection that fails as soon as it is up does not reset the backoff. */
        gboolean has_lasted = g_get_monotonic_time() - start > (gint64)retry_ms * 1000;
        if (prof_link_get_state(self) == PROF_LINK_UP && has_lasted)
            retry_ms = FIRST_RETRY_MS;
        else if (retry_ms > 0)
            retry_ms = MIN(2 * retry_ms, MAX_RETRY_MS);
        set_state(self, retry_ms < 0 ? PROF_LINK_FAILED : PROF_LINK_RECONNECTING, error);
        wait_to_retry(self, retry_ms);
        if (retry_ms < 0)
            set_state(self, PROF_LINK_CONNECTING, NULL);
    }
    return NULL;
}

static void emit_changed(gpointer self)
{
    g_signal_emit(self, changed_signal, 0);
}

ProfLink *prof_link_new(const char *command, GError **error)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, error)) {
        g_prefix_error(error, _("Cannot read the command to connect through: "));
        return NULL;
    }
    int wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (wake_fd < 0) {
        prof_set_invalid_data(error, "%s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_strv_builder_addv(arguments, (const char **)words);
    g_strv_builder_add_many(arguments, "prof-cli", "stream", NULL);
    ProfLink *self = g_object_new(PROF_TYPE_LINK, NULL);
    self->command = g_utf8_make_valid(command, -1);
    self->arguments = g_strv_builder_end(arguments);
    self->wake_fd = wake_fd;
    self->thread = g_thread_new("link", run_link, self);
    return self;
}

const char *prof_link_get_command(ProfLink *self)
{
    return self->command;
}

ProfLinkState prof_link_get_state(ProfLink *self)
{
    LOCK(&self->status_mutex);
    return self->state;
}

char *prof_link_dup_problem(ProfLink *self)
{
    LOCK(&self->status_mutex);
    return g_strdup(self->problem);
}

GPtrArray *prof_link_list_programs(ProfLink *self)
{
    LOCK(&self->status_mutex);
    GPtrArray *programs = g_ptr_array_new_with_free_func(prof_program_free);
    for (guint i = 0; i < self->programs->len; i++) {
        ProfProgram *program = g_memdup2(self->programs->pdata[i], sizeof *program);
        program->path = g_strdup(program->path);
        program->problem = g_strdup(program->problem);
        /* The server does not resend the list when only the elapsed times have changed. */
        if (program->run.state == PROF_RUN_RUNNING)
            program->run.elapsed += (uint64_t)(g_get_monotonic_time() - self->listed_at) * 1000;
        g_ptr_array_add(programs, program);
    }
    return programs;
}

void prof_link_retry(ProfLink *self)
{
    g_atomic_int_set(&self->wants_retry, TRUE);
    eventfd_write(self->wake_fd, 1);
}

void prof_link_attach(ProfLink *self, ProfReceiver *receiver)
{
    LOCK(&self->channels_mutex);
    prof_receiver_pack_request(receiver, self->requests, self->receivers->len);
    g_ptr_array_add(self->receivers, receiver);
    eventfd_write(self->wake_fd, 1);
}

void prof_link_detach(ProfLink *self, ProfReceiver *receiver)
{
    LOCK(&self->channels_mutex);
    guint channel;
    if (!g_ptr_array_find(self->receivers, receiver, &channel))
        return;
    self->receivers->pdata[channel] = NULL;
    prof_pack_number_chunk(self->requests, PROF_WIRE_DETACH, channel);
    eventfd_write(self->wake_fd, 1);
}

static void prof_link_finalize(GObject *object)
{
    ProfLink *self = PROF_LINK(object);
    g_atomic_int_set(&self->is_stopping, TRUE);
    eventfd_write(self->wake_fd, 1);
    g_thread_join(self->thread);
    close(self->wake_fd);
    prof_wakeup_free(self->changed_wakeup);
    g_ptr_array_unref(self->programs);
    g_ptr_array_unref(self->receivers);
    g_string_free(self->requests, TRUE);
    g_mutex_clear(&self->status_mutex);
    g_mutex_clear(&self->channels_mutex);
    g_strfreev(self->arguments);
    g_free(self->command);
    g_free(self->problem);
    G_OBJECT_CLASS(prof_link_parent_class)->finalize(object);
}

static void prof_link_class_init(ProfLinkClass *class)
{
    G_OBJECT_CLASS(class)->finalize = prof_link_finalize;
    changed_signal = g_signal_new("changed", PROF_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 0);
}

static void prof_link_init(ProfLink *self)
{
    self->changed_wakeup = prof_wakeup_new(emit_changed, self);
    self->programs = g_ptr_array_new();
    self->receivers = g_ptr_array_new();
    self->requests = g_string_new(NULL);
    g_mutex_init(&self->status_mutex);
    g_mutex_init(&self->channels_mutex);
}
