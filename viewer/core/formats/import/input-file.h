/* Reads another tool's file from start to end, in pieces, whether it is gzipped or not. */
#pragma once

#include "core/base/job.h"

#define PROF_MAX_IMPORT_MIB 8192 /* unpacked */

typedef struct ProfInputFile ProfInputFile;

/* `job` is (nullable). */
ProfInputFile *prof_input_file_open(const char *path, ProfJob *job, GError **error);
void prof_input_file_free(ProfInputFile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfInputFile, prof_input_file_free)

/* A piece has a NUL after it, and lasts until the next is read. The last is empty. */
typedef struct {
    const char *bytes;
    size_t length;
} ProfPiece;

/* The first piece, which prof_input_file_next() also gives. It has no byte order mark. */
ProfPiece prof_input_file_peek(const ProfInputFile *self);
gboolean prof_input_file_next(ProfInputFile *self, ProfPiece *piece, GError **error);

gboolean prof_input_file_is_gzipped(const ProfInputFile *self);

/* At its end: whether a gzipped file stopped early. */
gboolean prof_input_file_is_cut_short(const ProfInputFile *self);

/* Refuses a file that is past the limit even before it is unpacked. */
gboolean prof_input_file_check_size(const ProfInputFile *self, GError **error);
