/* Finds the processes that a launched command has started, whatever became of their parents. */
#pragma once

#include <glib.h>

/* Signals every process in `session`, and any other that is recording into `folder` (nullable).
 * Signal 0 only checks. Returns whether there was any such process. */
gboolean prof_descendants_signal(int session, const char *folder, int signal_number);
