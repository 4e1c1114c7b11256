#include "core/launch/handover-socket.h"

#include "core/launch/exit-status.h"
#include "segment/launcher.h"
#include "segment/layout.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/eventfd.h>

/* Connections whose message has not come yet. More wait in the kernel, and take no descriptor. */
#define MAX_SILENT 16
#define SILENT_RETRY_MS 1
#define SILENT_IS_STOPPED_US 100000

struct ProfHandoverSocket {
    int listener, waker;
    int silent[MAX_SILENT];
    guint silent_count;
    gint64 accepted_at;
    int retry_ms; /* atomic: if it is not 0, the listener alone does not say when to try again */
};

ProfHandoverSocket *prof_handover_socket_new(const char *name)
{
    ProfHandoverSocket *self = g_new0(ProfHandoverSocket, 1);
    self->waker = eventfd(0, EFD_CLOEXEC);
    self->listener = socket(AF_UNIX, PROF_LAUNCHER_SOCKET_TYPE, 0);
    struct sockaddr_un address;
    socklen_t length = prof_launcher_address(&address, name);
    if (self->listener >= 0 && (bind(self->listener, (struct sockaddr *)&address, length) != 0 ||
                                listen(self->listener, SOMAXCONN) != 0)) {
        close(self->listener);
        self->listener = -1;
    }
    return self;
}

void prof_handover_socket_free(ProfHandoverSocket *self)
{
    for (guint i = 0; i < self->silent_count; i++)
        close(self->silent[i]);
    if (self->listener >= 0)
        close(self->listener);
    if (self->waker >= 0)
        close(self->waker);
    g_free(self);
}

void prof_handover_socket_wait(ProfHandoverSocket *self, int timeout_ms)
{
    int retry_ms = g_atomic_int_get(&self->retry_ms);
    struct pollfd awaited[] = {{.fd = self->waker, .events = POLLIN},
                               {.fd = retry_ms ? -1 : self->listener, .events = POLLIN}};
    poll(awaited, G_N_ELEMENTS(awaited), retry_ms ? MIN(retry_ms, timeout_ms) : timeout_ms);
}

void prof_handover_socket_wake(ProfHandoverSocket *self)
{
    eventfd_write(self->waker, 1);
}

/* Returns whether the connection is finished with. */
static gboolean receive_from(int connection, void (*on_handover)(const ProfHandover *, gpointer),
                             gpointer data)
{
    char name[NAME_MAX + 1] = "";
    ProfLauncherControl control;
    struct iovec text = {name, NAME_MAX};
    /* Room for exactly one descriptor, so that the kernel closes any others. */
    struct msghdr message = {.msg_iov = &text,
                             .msg_iovlen = 1,
                             .msg_control = control.bytes,
                             .msg_controllen = CMSG_LEN(sizeof(int))};
    ProfHandover handover = {name, -1, prof_launcher_check_peer(connection), -1};
    if (handover.pid < 0)
        return TRUE;
    if (recvmsg(connection, &message, MSG_CMSG_CLOEXEC) < 0)
        return errno != EAGAIN;

    const struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    if (rights && rights->cmsg_type == SCM_RIGHTS && rights->cmsg_len == CMSG_LEN(sizeof(int)))
        memcpy(&handover.fd, CMSG_DATA(rights), sizeof handover.fd);
    if (g_str_has_suffix(name, PROF_SEG_SUFFIX) && !strchr(name, '/')) {
        handover.pidfd = prof_ending_open_peer(connection);
        on_handover(&handover, data);
    } else if (handover.fd >= 0) {
        close(handover.fd);
    }
    return TRUE;
}

void prof_handover_socket_receive(ProfHandoverSocket *self,
                                  void (*on_handover)(const ProfHandover *handover, gpointer data),
                                  gpointer data)
{
    for (guint i = self->silent_count; i-- > 0;) {
        if (receive_from(self->silent[i], on_handover, data)) {
            close(self->silent[i]);
            self->silent[i] = self->silent[--self->silent_count];
        }
    }

    gboolean is_stuck = self->listener >= 0;
    while (is_stuck && self->silent_count < MAX_SILENT) {
        int connection = accept4(self->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (connection < 0) {
            is_stuck = errno != EAGAIN;
            break;
        }
        self->accepted_at = g_get_monotonic_time();
        if (receive_from(connection, on_handover, data))
            close(connection);
        else
            self->silent[self->silent_count++] = connection;
    }

    /* A process can be stopped between connecting and sending, and is not waited for in haste. */
    gboolean is_imminent =
        self->silent_count > 0 && g_get_monotonic_time() - self->accepted_at < SILENT_IS_STOPPED_US;
    g_atomic_int_set(&self->retry_ms, is_imminent ? SILENT_RETRY_MS : is_stuck ? G_MAXINT : 0);
}
