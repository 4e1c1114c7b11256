/* Takes apart the places in source files that a recording names. */
#pragma once

#include <glib.h>

/* For a "file:line" (nullable), returns (transfer full) the file. NULL if it is anything else, such
 * as an address. */
char *prof_location_parse(const char *location, guint *line);

/* Returns (transfer full) a relative path without "." and "..": what its absolute path ends in. */
char *prof_path_dup_ending(const char *path);

/* Whether `ending` is all of `path`, or all after one of its slashes. */
gboolean prof_path_has_ending(const char *path, const char *ending);
