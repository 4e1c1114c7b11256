#include "core/formats/csv/csv-row.h"

#include <glib/gi18n.h>

void prof_csv_blank_missing(const char **cells)
{
    const uint64_t names = PROF_CSV_BIT(NAME) | PROF_CSV_BIT(PATH) | PROF_CSV_BIT(TRACK) |
                           PROF_CSV_BIT(PROGRAM) | PROF_CSV_BIT(HOST);
    gboolean is_from_r = FALSE;
    for (ProfCsvColumn column = 0; column < PROF_CSV_COLUMNS; column++)
        is_from_r |= prof_csv_is_figure(column) && *cells[column] == 'N';
    is_from_r |= *cells[PROF_CSV_RANK] == 'N' || g_str_equal(cells[PROF_CSV_VARIANT], "NA");
    for (ProfCsvColumn column = 0; is_from_r && column < PROF_CSV_COLUMNS; column++)
        if (!(names >> column & 1) && g_str_equal(cells[column], "NA"))
            cells[column] = "";
}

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
    if (column == PROF_CSV_EXACT &&
        (prof_csv_is_word(row, column, "true") || prof_csv_is_word(row, column, "false"))) {
        *number = (ProfNumber){prof_csv_is_word(row, column, "true"), 1};
        return TRUE;
    }
    if (prof_number_parse(row->style, row->cells[column],
                          prof_csv_number_type(column, is_of_counter), number, error))
        return TRUE;
    g_prefix_error(error, _("in the column “%s”, "), prof_csv_titles[column]);
    return FALSE;
}
