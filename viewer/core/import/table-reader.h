/* Finds a table in CSV text as spreadsheets and editors save it, and hands over its rows. */
#pragma once

#include "core/job.h"

typedef struct {
    const char *const *columns; /* in lower case; NULL ends them */
    guint required;             /* a row that has the first so many of them is the header */
    char separator;             /* from prof_table_find() */
} ProfTableLayout;

/* `cells` has one for each of the layout's columns: empty if the file lacks it. */
typedef gboolean (*ProfRowFunc)(const char *const *cells, gpointer user_data, GError **error);

gboolean prof_table_find(ProfTableLayout *layout, const char *text, size_t length, GError **error);

/* Empty rows and repeats of the header are skipped. An error's message starts with its line.
 * This is pass `pass` of `passes`, for the job's progress. */
gboolean prof_table_read(const ProfTableLayout *layout, const char *text, size_t length,
                         ProfRowFunc on_row, gpointer user_data, ProfJob *job, guint pass,
                         guint passes, GError **error);
