/* The launcher's end of segment/launcher.h: receives the segments of the command's processes. */
#pragma once

#include <glib.h>

typedef struct ProfHandoverSocket ProfHandoverSocket;

typedef struct {
    const char *name; /* of the segment's file */
    int fd;           /* (transfer full) or -1, if there was no room for it */
    int pid;          /* in our own namespace, or 0 */
    int pidfd;        /* (transfer full) or -1 */
} ProfHandover;

/* If the system refuses the socket, the result works but receives nothing. */
ProfHandoverSocket *prof_handover_socket_new(const char *name);
void prof_handover_socket_free(ProfHandoverSocket *socket);

/* Waits for a handover, a call of prof_handover_socket_wake() or the timeout. These two may be
 * called while another thread receives. */
void prof_handover_socket_wait(ProfHandoverSocket *socket, int timeout_ms);
void prof_handover_socket_wake(ProfHandoverSocket *socket);

/* Calls `on_handover` for each one that has come. It does not wait. */
void prof_handover_socket_receive(ProfHandoverSocket *socket,
                                  void (*on_handover)(const ProfHandover *handover, gpointer data),
                                  gpointer data);
