/* The formats that a recording can be exported in, and saving it to a file in one of them. */
#pragma once

#include "core/formats/excess.h"
#include "core/formats/trace/trace.h"
#include "snapshot/output/output-file.h"
#include "snapshot/report/options.h"

#define PROF_FORMAT_NAMES "tree, table, csv, folded, trace or prof"

typedef struct {
    const ProfSnapshot *snapshot;
    ProfHistory *history;     /* for the formats with events */
    ProfHistorySlice *slice;  /* (nullable) replaces `history`, if that is still growing */
    ProfJob *job;             /* (nullable) a cancelled save leaves the old file as it was */
    ProfReportOptions report; /* for tree and table; a height makes them fit a terminal */
    ProfTraceCounts traced;   /* set by the trace format */
    ProfExcess excess;        /* set by csv and prof, if the file will not open again as it is */
} ProfExport;

/* How much of a recording a format needs. */
typedef enum {
    PROF_DETAIL_MERGED, /* totals, which may be merged over the runs */
    PROF_DETAIL_RUNS,   /* each run's own totals */
    PROF_DETAIL_EVENTS, /* each run's totals and events */
} ProfDetail;

typedef struct {
    const char *name;
    const char *ending; /* the file name extension, with its dot */
    ProfDetail needs;
    int (*write)(FILE *out, ProfExport *content); /* 0 or -errno; the caller checks the stream */
} ProfFormat;

/* Whether it is the tree or the table. */
static inline gboolean prof_format_is_report(const ProfFormat *format)
{
    return g_str_equal(format->ending, ".txt");
}

/* Returns (transfer none) the format. */
const ProfFormat *prof_format_by_name(const char *name, GError **error);

/* Returns (transfer none) the format for the file's extension. `preferred` (nullable) decides if
 * the extension is unknown, or is shared by several formats. */
const ProfFormat *prof_format_for_path(const char *path, const ProfFormat *preferred,
                                       GError **error);

/* Fails early for a path that cannot be saved to, before a long run is spent on it. */
gboolean prof_export_check_path(const char *path, GError **error);

gboolean prof_export_save(ProfExport *content, const ProfFormat *format, const char *path,
                          GError **error);

/* Like prof_export_save(), but `write` produces the content. */
gboolean prof_export_save_with(ProfWriteFunc write, void *data, const char *path, GError **error);
