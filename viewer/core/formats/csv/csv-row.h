/* The cells of one row of a snapshot, and how any of them is read. */
#pragma once

#include "core/formats/csv/numbers.h"
#include "snapshot/output/csv-writer.h"

#include <stdint.h>

#define PROF_CSV_BIT(column) (UINT64_C(1) << PROF_CSV_##column)

typedef struct {
    const char *const *cells;
    guint line;
    ProfNumberStyle *style; /* the file's */
    gboolean may_be_cut;
} ProfCsvRow;

/* Without the ' that kept a spreadsheet from running it. */
static inline const char *prof_csv_text(const ProfCsvRow *row, ProfCsvColumn column)
{
    return row->cells[column] + (*row->cells[column] == '\'');
}

/* R writes NA in the empty cells of any column that has no text. */
void prof_csv_blank_missing(const char **cells);

/* In any letter case, and with any spaces around it. */
gboolean prof_csv_is_word(const ProfCsvRow *row, ProfCsvColumn column, const char *word);

ProfNumberType prof_csv_number_type(ProfCsvColumn column, gboolean is_of_counter);

/* An error's message names the column. */
gboolean prof_csv_number(const ProfCsvRow *row, ProfCsvColumn column, gboolean is_of_counter,
                         ProfNumber *number, GError **error);

/* 0 for an empty cell. */
static inline uint64_t prof_csv_whole(long double value)
{
    return !(value > 0) ? 0 : value < (long double)INT64_MAX ? (uint64_t)value : INT64_MAX;
}
