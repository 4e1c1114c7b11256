/* Reads what a launched command writes into a log. It has threads of its own, so that neither a
 * flood of output nor a stalled reader of the viewer's stdout can hold up the window. */
#pragma once

#include "core/launch/output-log.h"

/* Sets `fds` (transfer full) to the descriptors for the command's stdout and stderr. With `echoes`,
 * the output is also copied to this process's stdout and stderr. */
gboolean prof_output_reader_start(ProfOutputLog *log, gboolean echoes, int fds[2], GError **error);
