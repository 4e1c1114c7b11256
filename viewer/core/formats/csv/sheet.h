/* Finds a table in CSV text as spreadsheets and editors save it, and calls back for each row. */
#pragma once

#include "core/base/job.h"

#define PROF_SHEET_MAX_COLUMNS 64

/* The caller fills in the first group of fields. A set of columns is a uint64_t with one bit for
 * each index into `columns`. */
typedef struct {
    const char *text;
    size_t length;
    const char *const *columns; /* the known titles, in lower case, ended by NULL */
    uint64_t keys, figures;     /* the header is the first row with a column of each set */

    /* From prof_sheet_find(). */
    char separator;
    uint64_t present; /* the columns that the file has */
    guint header_line, width;
    const char *named_twice;                 /* (nullable) a title that the header repeats */
    guint positions[PROF_SHEET_MAX_COLUMNS]; /* each column's index in a row; G_MAXUINT if absent */
    gboolean is_padded;                      /* by spaces after its separators */
    gboolean has_stray_semicolons; /* after each row, from a spreadsheet that saw one column */
} ProfSheet;

typedef struct {
    const char **cells; /* one for each of the table's columns: empty if the file lacks it */
    guint line;
    uint64_t absent;     /* the file's columns that this row ends before */
    guint extra_cells;   /* past the header's end */
    gboolean is_unended; /* the last row, with no line break: the file may have been cut */
} ProfSheetRow;

typedef gboolean (*ProfRowFunc)(const ProfSheetRow *row, gpointer user_data, GError **error);

/* Finds the separator and the header. If there is no header, returns FALSE, and `present` has the
 * columns of the row that came closest. */
gboolean prof_sheet_find(ProfSheet *table);

/* Calls `on_row` for each row but empty ones, titles and repeats of the header. `job` is
 * (nullable). An error's message starts with its line number. */
gboolean prof_sheet_read(const ProfSheet *table, ProfRowFunc on_row, gpointer user_data,
                         ProfJob *job, GError **error);
