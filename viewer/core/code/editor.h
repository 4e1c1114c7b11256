/* Makes the command that opens a file at a line. No shell reads it. */
#pragma once

#include <gio/gio.h>

/* Splits `command` into words as a shell would, and only then replaces {file} and {line} in them.
 * The file comes last if it has no place. `path` is absolute, so it is never taken for an option.
 * Returns (transfer full) (nullable) the words. */
GStrv prof_editor_command(const char *command, const char *path, guint line, GError **error);

/* Returns (transfer full) (nullable) such a command, if `program` is an editor that is known to
 * take a line. */
char *prof_editor_dup_known_command(const char *program);
