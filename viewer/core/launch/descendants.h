/* Finds the processes that a launched command has started, whatever became of their parents. */
#pragma once

#include <glib.h>

/* Signals every process in that session and, unless `folder` is NULL, any other that is recording
 * there. A signal of 0 only looks. Returns whether there was one. */
gboolean prof_descendants_signal(int session, const char *folder, int number);
