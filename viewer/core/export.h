/* The formats that a snapshot can be saved in. */
#pragma once

#include "core/job.h"
#include "snapshot/output-file.h"

#include <gio/gio.h>

typedef struct {
    const char *name;
    const char *ending; /* of the files that it is chosen for */
    ProfWriteFunc write;
} ProfFormat;

const ProfFormat *prof_format_by_name(const char *name, GError **error);

/* By the file's ending. `preferred`, which may be NULL, settles what the ending leaves open. */
const ProfFormat *prof_format_for_path(const char *path, const ProfFormat *preferred,
                                       GError **error);

/* Fails early for a path that cannot be saved to, before a long run is spent on it. */
gboolean prof_export_check_path(const char *path, GError **error);

gboolean prof_export_save(const ProfSnapshot *snapshot, const ProfFormat *format, const char *path,
                          GError **error);

/* The same as CSV, with progress. A cancelled save leaves the old file as it was. */
gboolean prof_export_save_csv(const ProfSnapshot *snapshot, const char *path, ProfJob *job,
                              GError **error);
