/* A source is where a snapshot comes from: a listed program's pid or name, or a file. */
#pragma once

#include "core/base/out-of-memory.h"
#include "core/discovery/open-segment.h"
#include "core/discovery/programs.h"

#include <gio/gio.h>

gboolean prof_lookup_has_known_ending(const char *path);

/* The path of the source's file or segment. A name means the one running program of that name or,
 * if none is running, the newest that has ended. */
char *prof_lookup_resolve(const char *source, GError **error);

/* Adds that to `paths`, or for a folder the paths of the recordings in it. */
gboolean prof_lookup_add_paths(const char *source, GPtrArray *paths, GError **error);

/* The one of `programs` that a pid or a name means. If none matches, there is no error either. */
const ProfProgram *prof_lookup_find_program(const GPtrArray *programs, const char *source,
                                            GError **error);
