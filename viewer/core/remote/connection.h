/* One run of the command that leads to a far end. For one thread. */
#pragma once

#include "core/remote/inbox.h"

typedef struct ProfConnection ProfConnection;

/* A patient one waits for the far end's first word for any time: a person may be typing a password,
 * or a job be waiting in a queue. */
ProfConnection *prof_connection_open(const char *const *arguments, gboolean is_patient,
                                     GError **error);
void prof_connection_close(ProfConnection *connection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfConnection, prof_connection_close)

/* It never waits, and empties `requests`. */
void prof_connection_send(ProfConnection *connection, GString *requests);

/* Waits for a chunk, which lasts until the next call. False if `wake` became readable or, with an
 * error that says why in the command's own words, if the connection is lost. */
gboolean prof_connection_receive(ProfConnection *connection, int wake, ProfWireChunk *chunk,
                                 GError **error);
