#include "segment/quiet-write.h"

#include <errno.h>
#include <signal.h>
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

int prof_write_quietly(int fd, const char *bytes, size_t length)
{
    sigset_t blocked, previous, pending;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    sigpending(&pending);

    int result = write_all(fd, bytes, length);

    /* Take back the signal that this write raised, but never one that was the host's. */
    int raised = result == -EPIPE ? SIGPIPE : result == -EFBIG ? SIGXFSZ : 0;
    if (raised && !sigismember(&pending, raised)) {
        sigemptyset(&blocked);
        sigaddset(&blocked, raised);
        sigtimedwait(&blocked, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return result;
}
