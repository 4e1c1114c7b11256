/* Reads what a launched command writes. It has threads of its own, so that neither a flood nor a
 * stalled pipe beyond us can hold up the window. */
#pragma once

#include "core/launch/output-log.h"

/* Gives the descriptors for the command's stdout and stderr, which the caller closes. With
 * `echoes`, what it writes also goes where our own output would. */
gboolean prof_output_reader_start(ProfOutputLog *log, gboolean echoes, int fds[2], GError **error);
