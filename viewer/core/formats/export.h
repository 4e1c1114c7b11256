/* The formats that a recording can be saved in. */
#pragma once

#include "core/formats/trace/trace.h"
#include "snapshot/output/output-file.h"

#define PROF_FORMAT_NAMES "tree, table, csv, folded, trace or prof"

typedef struct {
    const ProfSnapshot *snapshot;
    ProfHistory *history;    /* for the formats with events */
    ProfHistorySlice *slice; /* in its place, if it goes on growing after the snapshot */
    ProfJob *job;            /* or NULL. A cancelled save leaves the old file as it was */
    ProfTraceCounts traced;  /* set by that format */
} ProfExport;

typedef enum {
    PROF_DETAIL_MERGED, /* a folded snapshot will do */
    PROF_DETAIL_RUNS,
    PROF_DETAIL_EVENTS,
} ProfDetail;

typedef struct {
    const char *name;
    const char *ending; /* of the files that it is chosen for */
    ProfDetail needs;
    int (*write)(FILE *out, ProfExport *what); /* 0 or -errno; the caller checks the stream */
} ProfFormat;

const ProfFormat *prof_format_by_name(const char *name, GError **error);

/* By the file's ending. `preferred`, which may be NULL, settles what the ending leaves open. */
const ProfFormat *prof_format_for_path(const char *path, const ProfFormat *preferred,
                                       GError **error);

/* Fails early for a path that cannot be saved to, before a long run is spent on it. */
gboolean prof_export_check_path(const char *path, GError **error);

gboolean prof_export_save(ProfExport *what, const ProfFormat *format, const char *path,
                          GError **error);

/* The same for any writer. */
gboolean prof_export_save_with(ProfWriteFunc write, void *data, const char *path, GError **error);
