#include "core/remote/connection.h"

#include "base/quiet-write.h"
#include "core/base/input-errors.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <signal.h>

/* The far end says something every few seconds. */
#define SILENCE_SECONDS 20
#define REQUEST_PIPE_BYTES (1 << 20)
#define LAST_WORDS_MS 500
#define LAST_WORDS_BYTES 600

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
    GString *last_words;
    gint64 heard_at;
    gboolean is_patient;
};

ProfConnection *prof_connection_open(const char *const *arguments, gboolean is_patient,
                                     GError **error)
{
    ProfConnection *self = g_new(ProfConnection, 1);
    *self = (ProfConnection){.pipes = {-1, -1, -1},
                             .last_words = g_string_new(NULL),
                             .heard_at = g_get_monotonic_time(),
                             .is_patient = is_patient};
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    void (*const hand_over[PIPES])(GSubprocessLauncher *, int) = {
        g_subprocess_launcher_take_stdin_fd, g_subprocess_launcher_take_stdout_fd,
        g_subprocess_launcher_take_stderr_fd};
    int made = 0;
    for (int ends[2]; made < PIPES && g_unix_open_pipe(ends, FD_CLOEXEC, error); made++) {
        self->pipes[made] = ends[made == INPUT];
        g_unix_set_fd_nonblocking(self->pipes[made], TRUE, NULL);
        hand_over[made](launcher, ends[made != INPUT]);
    }
    if (made < PIPES ||
        !(self->process = g_subprocess_launcher_spawnv(launcher, arguments, error))) {
        prof_connection_close(self);
        return NULL;
    }
    fcntl(self->pipes[INPUT], F_SETPIPE_SZ, REQUEST_PIPE_BYTES);
    g_autoptr(GString) start = g_string_new(NULL);
    prof_pack_start(start);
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
    g_string_free(self->last_words, TRUE);
    g_free(self);
}

void prof_connection_send(ProfConnection *self, GString *requests)
{
    if (requests->len == 0)
        return;
    prof_pack_beat(requests);
    /* Nothing can follow half a request. Without its input the far end stops, and is started anew.
     */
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
        self->heard_at = g_get_monotonic_time();
    } else if (length > 0) {
        GString *words = g_string_append_len(self->last_words, bytes, length);
        g_string_erase(words, 0, (gssize)(words->len - MIN(words->len, LAST_WORDS_BYTES)));
    }
}

static gboolean explain_end(ProfConnection *self, GError **error)
{
    for (gint64 until = g_get_monotonic_time() + LAST_WORDS_MS * G_TIME_SPAN_MILLISECOND;
         g_get_monotonic_time() < until && self->pipes[ERRORS] >= 0 &&
         poll(&(struct pollfd){.fd = self->pipes[ERRORS], .events = POLLIN}, 1, LAST_WORDS_MS) > 0;)
        read_pipe(self, ERRORS);
    g_autofree char *words =
        g_utf8_make_valid(self->last_words->str, (gssize)self->last_words->len);
    g_strstrip(g_strdelimit(words, "\r\n", ' '));
    return prof_set_invalid_data(error, "%s",
                                 *words ? words : _("the command ended without a word"));
}

gboolean prof_connection_receive(ProfConnection *self, int wake, ProfWireChunk *chunk,
                                 GError **error)
{
    GError *fault = NULL;
    while (!prof_inbox_take(&self->inbox, PROF_MAX_CHUNK_BYTES, chunk, &fault)) {
        if (fault) {
            g_propagate_error(error, fault);
            return FALSE;
        }
        if (self->pipes[OUTPUT] < 0)
            return explain_end(self, error);
        struct pollfd watched[] = {
            {wake, POLLIN, 0}, {self->pipes[OUTPUT], POLLIN, 0}, {self->pipes[ERRORS], POLLIN, 0}};
        poll(watched, G_N_ELEMENTS(watched), 1000);
        if (watched[0].revents)
            return FALSE;
        for (int which = OUTPUT; which <= ERRORS; which++)
            if (watched[which].revents)
                read_pipe(self, which);
        if ((self->inbox.has_started || !self->is_patient) &&
            g_get_monotonic_time() - self->heard_at > SILENCE_SECONDS * G_TIME_SPAN_SECOND)
            return prof_set_invalid_data(error, _("nothing has come for %d s"), SILENCE_SECONDS);
    }
    return TRUE;
}
