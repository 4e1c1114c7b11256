/* The server behind `prof-cli stream`: sends a viewer the list of this machine's programs, and the
 * changes of the runs that it asks for. */
#pragma once

#include <glib.h>
#include <stdio.h>

/* Serves requests from `input` until that or `out` is closed. */
gboolean prof_server_run(int input, FILE *out, GError **error);
