/* Finds the folders that launched commands record in. Each lies inside a usual folder of segments,
 * and its launcher holds a flock() on it for as long as it lives. */
#pragma once

#include <glib.h>

#define PROF_LAUNCH_PREFIX "run-"

/* Returns (transfer full) (element-type filename) the usual folders that can be trusted, and the
 * launches' folders in them. */
GPtrArray *prof_launches_list_all_folders(void);

/* Returns (transfer full) (element-type filename) those that hold a recording, and whose launcher
 * has gone. */
GPtrArray *prof_launches_list_left_folders(void);

/* Whether some of the launch's processes are known to be missing from its folder. */
gboolean prof_launches_is_incomplete(const char *folder);
