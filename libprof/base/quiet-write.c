#include "base/quiet-write.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <unistd.h>

static int write_all(int fd, const char *bytes, size_t length)
{
    while (length > 0) {
        ssize_t written = write(fd, bytes, length);
        if (written < 0 && errno != EINTR)
            return -errno;
        if (written > 0) {
            bytes += written;
            length -= (size_t)written;
        }
    }
    return 0;
}

typedef struct {
    sigset_t mask, pending;
} HostSignals;

static void hold_signals(HostSignals *host)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &blocked, &host->mask);
    sigpending(&host->pending);
}

/* Takes back the signal that the write raised, but never one that was the host's. */
static int release_signals(const HostSignals *host, int result)
{
    int raised = result == -EPIPE ? SIGPIPE : result == -EFBIG ? SIGXFSZ : 0;
    if (raised && !sigismember(&host->pending, raised)) {
        sigset_t ours;
        sigemptyset(&ours);
        sigaddset(&ours, raised);
        sigtimedwait(&ours, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &host->mask, NULL);
    return result;
}

int prof_write_quietly(int fd, const char *bytes, size_t length)
{
    HostSignals host;
    hold_signals(&host);
    return release_signals(&host, write_all(fd, bytes, length));
}

int prof_fwrite_quietly(FILE *out, const char *bytes, size_t length)
{
    HostSignals host;
    hold_signals(&host);
    errno = EIO; /* for a stream that fails without saying why */
    bool ok = fwrite(bytes, 1, length, out) == length && fflush(out) == 0;
    return release_signals(&host, ok ? 0 : -errno);
}
