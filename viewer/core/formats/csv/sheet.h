/* Finds a table in CSV text as spreadsheets and editors save it, and hands over its rows. */
#pragma once

#include "core/base/job.h"

#define PROF_SHEET_MAX_COLUMNS 64

/* Sets of columns have a bit for each. */
typedef struct {
    const char *text;
    size_t length;
    const char *const *columns; /* in lower case; NULL ends them */
    uint64_t keys, figures;     /* the header is the first row with one of each */

    /* From prof_sheet_find(). */
    char separator;
    uint64_t present;
    guint header_line, width;
    const char *named_twice;              /* or NULL */
    guint places[PROF_SHEET_MAX_COLUMNS]; /* of each column in a row, or past any row's end */
    gboolean is_padded;                   /* by spaces after its separators */
    gboolean has_stray_semicolons; /* after each row, from a spreadsheet that saw one column */
} ProfSheet;

typedef struct {
    const char **cells; /* one for each of the table's columns: empty if the file lacks it */
    guint line;
    uint64_t absent;   /* the file's columns that this row ends before */
    guint extra_cells; /* past the header's end */
    gboolean
        is_unended; /* it is the last, and has no line break: the file may have been cut there */
} ProfSheetRow;

typedef gboolean (*ProfRowFunc)(const ProfSheetRow *row, gpointer user_data, GError **error);

/* Without a header, `present` is what the nearest thing to one had. */
gboolean prof_sheet_find(ProfSheet *table);

/* Empty rows, titles and repeats of the header are skipped. An error's message starts with its
 * line. */
gboolean prof_sheet_read(const ProfSheet *table, ProfRowFunc on_row, gpointer user_data,
                         ProfJob *job, GError **error);
