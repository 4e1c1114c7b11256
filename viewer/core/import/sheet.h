/* Finds a table in CSV text as spreadsheets and editors save it, and hands over its rows. */
#pragma once

#include "core/job.h"

#define PROF_SHEET_MOST_COLUMNS 64

/* Sets of columns have a bit for each. */
typedef struct {
    const char *text;
    size_t length;
    const char *const *columns; /* in lower case; NULL ends them */
    uint64_t keys, figures;     /* the header is the first row with one of each */

    /* From prof_sheet_find(). */
    char separator;
    uint64_t present;
} ProfSheet;

/* `cells` has one for each of the table's columns: empty if the file lacks it. */
typedef gboolean (*ProfRowFunc)(const char **cells, guint line, gpointer user_data, GError **error);

/* Without a header, `present` is what the nearest thing to one had. */
gboolean prof_sheet_find(ProfSheet *table);

/* Empty rows and repeats of the header are skipped. An error's message starts with its line. */
gboolean prof_sheet_read(const ProfSheet *table, ProfRowFunc on_row, gpointer user_data,
                         ProfJob *job, GError **error);
