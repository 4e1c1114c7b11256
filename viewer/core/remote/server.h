/* The far end of a link: lists this machine's programs, and sends the changes of those asked for.
 */
#pragma once

#include <glib.h>
#include <stdio.h>

/* Until the input ends, or the output does. */
gboolean prof_server_run(int input, FILE *out, GError **error);
