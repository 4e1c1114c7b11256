#include "core/launch/output-reader.h"

#include "base/quiet-write.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <pty.h>
#include <sys/stat.h>

typedef struct {
    ProfOutputLog *log;
    int fd;
    int echo_fd; /* or -1 */
} Channel;

/* The thread ends when the last process that could write to the channel is gone. */
static gpointer read_channel(gpointer data)
{
    g_autofree Channel *channel = data;
    char bytes[16384];
    for (ssize_t length;
         (length = read(channel->fd, bytes, sizeof bytes)) > 0 || (length < 0 && errno == EINTR);) {
        if (length > 0)
            prof_output_log_append(channel->log, bytes, (size_t)length);
        if (length > 0 && channel->echo_fd >= 0)
            prof_write_quietly(channel->echo_fd, bytes, (size_t)length);
    }
    close(channel->fd);
    prof_output_log_unref(channel->log);
    return NULL;
}

static gboolean open_terminal(int ends[2])
{
    if (openpty(&ends[0], &ends[1], NULL, NULL, &(struct winsize){40, 120, 0, 0}) != 0)
        return FALSE;
    struct termios modes;
    tcgetattr(ends[1], &modes);
    cfmakeraw(&modes);
    tcsetattr(ends[1], TCSANOW, &modes);
    return TRUE;
}

/* Prefers a pseudo-terminal, to which a program writes each line as it comes. But a program may
 * also format its output for a terminal, so output that is echoed to a file or a pipe goes through
 * a pipe. Returns the command's end of the channel. */
static int open_channel(ProfOutputLog *log, int echo_fd)
{
    int ends[2];
    if (echo_fd < 0 || isatty(echo_fd) ? !open_terminal(ends) : pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    Channel *channel = g_new(Channel, 1);
    *channel = (Channel){prof_output_log_ref(log), ends[0], echo_fd};
    g_thread_unref(g_thread_new("read-output", read_channel, channel));
    return ends[1];
}

static gboolean own_outputs_differ(void)
{
    struct stat out, errors;
    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &errors) == 0 &&
           (out.st_dev != errors.st_dev || out.st_ino != errors.st_ino);
}

/* One channel keeps stdout and stderr in order, so there are two only if they go separate ways. */
gboolean prof_output_reader_start(ProfOutputLog *log, gboolean echoes, int fds[2], GError **error)
{
    fds[0] = open_channel(log, echoes ? STDOUT_FILENO : -1);
    if (fds[0] >= 0) {
        fds[1] = echoes && own_outputs_differ() ? open_channel(log, STDERR_FILENO) : dup(fds[0]);
        if (fds[1] >= 0)
            return TRUE;
    }
    int cause = errno;
    g_set_error(error, G_IO_ERROR, g_io_error_from_errno(cause),
                _("Cannot open a channel for the output: %s"), g_strerror(cause));
    if (fds[0] >= 0)
        close(fds[0]);
    return FALSE;
}
