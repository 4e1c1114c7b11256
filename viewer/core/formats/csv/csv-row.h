/* One row of a CSV snapshot, and the functions that read its cells as text or numbers. */
#pragma once

#include "core/formats/csv/numbers.h"
#include "snapshot/output/csv-writer.h"

#include <stdint.h>

#define PROF_CSV_BIT(column) (UINT64_C(1) << PROF_CSV_##column)

/* Whether the column holds one of a series' figures, as a number. */
static inline gboolean prof_csv_is_figure(ProfCsvColumn column)
{
    return (column >= PROF_CSV_COUNT && column <= PROF_CSV_EXACT) || column == PROF_CSV_P999 ||
           column == PROF_CSV_FIRST;
}

typedef struct {
    const char *const *cells; /* indexed by ProfCsvColumn */
    guint line;
    ProfNumberStyle *style; /* shared by the whole file */
    gboolean may_be_cut;    /* it is the last row, and has no line break */
} ProfCsvRow;

/* The cell's text, without the leading ' that stops a spreadsheet from running it as a formula. */
static inline const char *prof_csv_text(const ProfCsvRow *row, ProfCsvColumn column)
{
    return row->cells[column] + (*row->cells[column] == '\'');
}

/* Empties the cells that say NA, which R writes for an empty cell in any column without text. */
void prof_csv_blank_missing(const char **cells);

/* Whether the cell is the lower-case `word`, ignoring case and surrounding spaces. */
gboolean prof_csv_is_word(const ProfCsvRow *row, ProfCsvColumn column, const char *word);

ProfNumberType prof_csv_number_type(ProfCsvColumn column, gboolean is_of_counter);

/* An error's message names the column. */
gboolean prof_csv_number(const ProfCsvRow *row, ProfCsvColumn column, gboolean is_of_counter,
                         ProfNumber *number, GError **error);

/* Clamps to the range from 0 to INT64_MAX. NaN, which is an empty cell, gives 0. */
static inline uint64_t prof_csv_whole(long double value)
{
    return !(value > 0) ? 0 : value < (long double)INT64_MAX ? (uint64_t)value : INT64_MAX;
}
