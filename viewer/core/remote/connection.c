#include "core/remote/connection.h"

#include "base/quiet-write.h"
#include "core/base/input-errors.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <signal.h>

/* The server sends at least a heartbeat every few seconds. */
#define TIMEOUT_SECONDS 20
#define REQUEST_PIPE_BYTES (1 << 20)
#define STDERR_WAIT_MS 500
#define STDERR_TAIL_BYTES 600

enum {
    INPUT,
    OUTPUT,
    ERRORS,
    PIPES
};

struct ProfConnection {
    GSubprocess *process;
    int pipes[PIPES]; /* or -1 */
    ProfInbox inbox;
    GString *stderr_tail;
    gint64 received_at;
    gboolean waits_for_start;
};

ProfConnection *prof_connection_open(const char *const *arguments, gboolean waits_for_start,
                                     GError **error)
{
    ProfConnection *self = g_new(ProfConnection, 1);
    *self = (ProfConnection){.pipes = {-1, -1, -1},
                             .stderr_tail = g_string_new(NULL),
                             .received_at = g_get_monotonic_time(),
                             .waits_for_start = waits_for_start};
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    void (*const set_child_fd[PIPES])(GSubprocessLauncher *, int) = {
        g_subprocess_launcher_take_stdin_fd, g_subprocess_launcher_take_stdout_fd,
        g_subprocess_launcher_take_stderr_fd};
    int made = 0;
    for (int ends[2]; made < PIPES && g_unix_open_pipe(ends, FD_CLOEXEC, error); made++) {
        self->pipes[made] = ends[made == INPUT];
        g_unix_set_fd_nonblocking(self->pipes[made], TRUE, NULL);
        set_child_fd[made](launcher, ends[made != INPUT]);
    }
    if (made < PIPES ||
        !(self->process = g_subprocess_launcher_spawnv(launcher, arguments, error))) {
        prof_connection_close(self);
        return NULL;
    }
    fcntl(self->pipes[INPUT], F_SETPIPE_SZ, REQUEST_PIPE_BYTES);
    g_autoptr(GString) start = g_string_new(NULL);
    prof_pack_start(start, PROF_REQUEST_VERSION);
    prof_connection_send(self, start);
    return self;
}

void prof_connection_close(ProfConnection *self)
{
    for (int i = 0; i < PIPES; i++)
        if (self->pipes[i] >= 0)
            close(self->pipes[i]);
    if (self->process)
        g_subprocess_send_signal(self->process, SIGTERM);
    g_clear_object(&self->process);
    prof_inbox_clear(&self->inbox);
    g_string_free(self->stderr_tail, TRUE);
    g_free(self);
}

void prof_connection_send(ProfConnection *self, GString *requests)
{
    if (requests->len == 0)
        return;
    prof_pack_beat(requests);
    /* Nothing can follow a partly written request. Closing the pipe makes the server exit, and the
     * link then reconnects. */
    if (self->pipes[INPUT] >= 0 &&
        prof_write_quietly(self->pipes[INPUT], requests->str, requests->len) != 0) {
        close(self->pipes[INPUT]);
        self->pipes[INPUT] = -1;
    }
    g_string_truncate(requests, 0);
}

static void read_pipe(ProfConnection *self, int which)
{
    char bytes[65536];
    ssize_t length = read(self->pipes[which], bytes, sizeof bytes);
    if (length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR)) {
        close(self->pipes[which]);
        self->pipes[which] = -1;
    } else if (length > 0 && which == OUTPUT) {
        prof_inbox_add(&self->inbox, bytes, (size_t)length);
        self->received_at = g_get_monotonic_time();
    } else if (length > 0) {
        GString *text = g_string_append_len(self->stderr_tail, bytes, length);
        g_string_erase(text, 0, (gssize)(text->len - MIN(text->len, STDERR_TAIL_BYTES)));
    }
}

static gboolean explain_end(ProfConnection *self, GError **error)
{
    for (gint64 until = g_get_monotonic_time() + STDERR_WAIT_MS * G_TIME_SPAN_MILLISECOND;
         g_get_monotonic_time() < until && self->pipes[ERRORS] >= 0 &&
         poll(&(struct pollfd){.fd = self->pipes[ERRORS], .events = POLLIN}, 1, STDERR_WAIT_MS) >
             0;)
        read_pipe(self, ERRORS);
    g_autofree char *text =
        g_utf8_make_valid(self->stderr_tail->str, (gssize)self->stderr_tail->len);
    g_strstrip(g_strdelimit(text, "\r\n", ' '));
    return prof_set_invalid_data(error, "%s", *text ? text : _("the command ended without a word"));
}

gboolean prof_connection_receive(ProfConnection *self, int wake_fd, ProfWireChunk *chunk,
                                 GError **error)
{
    GError *inbox_error = NULL;
    while (!prof_inbox_pop_chunk(&self->inbox, PROF_MAX_CHUNK_BYTES, chunk, &inbox_error)) {
        if (inbox_error) {
            g_propagate_error(error, inbox_error);
            return FALSE;
        }
        if (self->pipes[OUTPUT] < 0)
            return explain_end(self, error);
        struct pollfd watched[] = {{wake_fd, POLLIN, 0},
                                   {self->pipes[OUTPUT], POLLIN, 0},
                                   {self->pipes[ERRORS], POLLIN, 0}};
        poll(watched, G_N_ELEMENTS(watched), 1000);
        if (watched[0].revents)
            return FALSE;
        for (int which = OUTPUT; which <= ERRORS; which++)
            if (watched[which].revents)
                read_pipe(self, which);
        if ((self->inbox.has_started || !self->waits_for_start) &&
            g_get_monotonic_time() - self->received_at > TIMEOUT_SECONDS * G_TIME_SPAN_SECOND)
            return prof_set_invalid_data(error, _("nothing has come for %d s"), TIMEOUT_SECONDS);
    }
    return TRUE;
}
