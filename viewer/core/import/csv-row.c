#include "core/import/csv-row.h"

#include <glib/gi18n.h>

const char *const prof_csv_titles[PROF_CSV_COLUMNS + 1] = {
    "name", "kind",   "metric", "unit",         "count",   "total",    "self",        "min",
    "max",  "mean",   "stddev", "trimmed_mean", "p50",     "p90",      "p99",         "items",
    "open", "exact",  "path",   "variant",      "track",   "program",  "pid",         "host",
    "rank", "run_id", "state",  "taken_at",     "elapsed", "location", "description", "histogram"};

gboolean prof_csv_is_word(const ProfCsvRow *row, ProfCsvColumn column, const char *word)
{
    const char *cell = row->cells[column];
    while (*cell == ' ')
        cell++;
    for (; *word && (*cell == *word || g_ascii_tolower(*cell) == *word); word++)
        cell++;
    while (!*word && *cell == ' ')
        cell++;
    return !*word && !*cell;
}

ProfNumberType prof_csv_number_type(ProfCsvColumn column, gboolean is_of_counter)
{
    if (is_of_counter && column >= PROF_CSV_TOTAL && column <= PROF_CSV_P99)
        return PROF_NUMBER_DOUBLE;
    return column >= PROF_CSV_MEAN && column <= PROF_CSV_TRIMMED_MEAN ? PROF_NUMBER_DECIMAL
                                                                      : PROF_NUMBER_WHOLE;
}

gboolean prof_csv_number(const ProfCsvRow *row, ProfCsvColumn column, gboolean is_of_counter,
                         ProfNumber *number, GError **error)
{
    if (prof_number_parse(row->style, row->cells[column],
                          prof_csv_number_type(column, is_of_counter), number, error))
        return TRUE;
    g_prefix_error(error, _("in the column “%s”, "), prof_csv_titles[column]);
    return FALSE;
}
