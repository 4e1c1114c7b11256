/* The cells of one row of a snapshot, and how any of them is read. */
#pragma once

#include "core/import/numbers.h"

#include <stdint.h>

/* As in a clean file. From COUNT to EXACT they are numbers. */
typedef enum {
    PROF_CSV_NAME,
    PROF_CSV_KIND,
    PROF_CSV_METRIC,
    PROF_CSV_UNIT,
    PROF_CSV_COUNT,
    PROF_CSV_TOTAL,
    PROF_CSV_SELF,
    PROF_CSV_MIN,
    PROF_CSV_MAX,
    PROF_CSV_MEAN,
    PROF_CSV_STDDEV,
    PROF_CSV_TRIMMED_MEAN,
    PROF_CSV_P50,
    PROF_CSV_P90,
    PROF_CSV_P99,
    PROF_CSV_ITEMS,
    PROF_CSV_OPEN,
    PROF_CSV_EXACT,
    PROF_CSV_PATH,
    PROF_CSV_VARIANT,
    PROF_CSV_TRACK,
    PROF_CSV_PROGRAM,
    PROF_CSV_PID,
    PROF_CSV_HOST,
    PROF_CSV_RANK,
    PROF_CSV_RUN_ID,
    PROF_CSV_STATE,
    PROF_CSV_TAKEN_AT,
    PROF_CSV_ELAPSED,
    PROF_CSV_LOCATION,
    PROF_CSV_DESCRIPTION,
    PROF_CSV_HISTOGRAM,
    PROF_CSV_COLUMNS,
} ProfCsvColumn;

#define PROF_CSV_BIT(column) (UINT64_C(1) << PROF_CSV_##column)

/* NULL ends them. */
extern const char *const prof_csv_titles[PROF_CSV_COLUMNS + 1];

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
