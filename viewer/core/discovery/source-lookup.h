/* Resolves a SOURCE argument of the command line: the pid or name of a program that has a segment,
 * a file, or a folder. */
#pragma once

#include "core/base/out-of-memory.h"
#include "core/discovery/open-segment.h"
#include "core/discovery/programs.h"

#include <gio/gio.h>

/* Whether the path ends as a segment, a CSV or TSV file, or a .prof file does. */
gboolean prof_lookup_has_known_ending(const char *path);

/* Returns (transfer full) (nullable) the path that `source` means. A name means the one running
 * program of that name or, if none is running, the newest that has ended. */
char *prof_lookup_resolve(const char *source, GError **error);

/* Resolves `source`, and adds its path to `paths` (element-type filename). For a folder, adds the
 * paths of the recordings in it. */
gboolean prof_lookup_add_paths(const char *source, GPtrArray *paths, GError **error);

/* Returns (transfer none) (nullable) the one of `programs` (element-type ProfProgram) that a pid or
 * a name means. `error` is set only if several running programs match. */
const ProfProgram *prof_lookup_find_program(const GPtrArray *programs, const char *source,
                                            GError **error);
