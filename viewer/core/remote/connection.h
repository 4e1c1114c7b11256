/* One run of a command such as `ssh node7 prof-cli stream`, and the pipes to and from it. Use it
 * from one thread only. */
#pragma once

#include "core/remote/inbox.h"

typedef struct ProfConnection ProfConnection;

/* Returns (transfer full) the connection. With `waits_for_start` there is no timeout until the
 * server first answers: a person may be typing a password, or a job be waiting in a queue. */
ProfConnection *prof_connection_open(const char *const *arguments, gboolean waits_for_start,
                                     GError **error);
void prof_connection_close(ProfConnection *connection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfConnection, prof_connection_close)

/* Sends `requests` without blocking, and empties the string. */
void prof_connection_send(ProfConnection *connection, GString *requests);

/* Waits for a chunk, which is valid until the next call. Returns FALSE with no error if `wake_fd`
 * became readable, or with one if the connection is lost. If the command has ended, the error's
 * message is the end of its stderr. */
gboolean prof_connection_receive(ProfConnection *connection, int wake_fd, ProfWireChunk *chunk,
                                 GError **error);
