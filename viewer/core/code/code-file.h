/* The lines of a source file, ready to be shown. Reading one can block. */
#pragma once

#include <gio/gio.h>
#include <stdio.h>

#define PROF_MAX_CODE_BYTES (4 << 20)
#define PROF_MAX_CODE_LINES 100000
#define PROF_MAX_CODE_COLUMNS 400 /* longer lines are cut */

typedef struct {
    GStrv lines;         /* valid UTF-8, with spaces for tabs and no control characters */
    guint64 modified_at; /* ns since 1970 */
} ProfCodeFile;

/* Fails for anything but a regular file of text within the limits. */
ProfCodeFile *prof_code_file_read(const char *path, GError **error);
void prof_code_file_free(ProfCodeFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfCodeFile, prof_code_file_free)

/* Returns (transfer full) (nullable) a stream, if `path` is a regular file. It never opens a
 * device, and never waits for a pipe. */
FILE *prof_open_regular_file(const char *path, goffset *size, guint64 *modified_at, GError **error);
