/* Writes a snapshot as CSV, and names the columns for code that reads it back. */
#pragma once

#include "snapshot/model/snapshot.h"

#include <stdio.h>

/* In the order in which they are written. From COUNT to EXACT they are a series' figures, as are
 * P999 and FIRST. */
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
    PROF_CSV_OVERHEAD_INSIDE,
    PROF_CSV_OVERHEAD_AROUND,
    PROF_CSV_OVERHEAD_INSTRUMENTS,
    PROF_CSV_THREADS,
    PROF_CSV_THREAD_GROUP,
    PROF_CSV_CLOCK,
    PROF_CSV_P999,
    PROF_CSV_FIRST,
    PROF_CSV_FIRST_AT,
    PROF_CSV_ZONE_DEPTH,
    PROF_CSV_SAMPLED_BY,
    PROF_CSV_COLUMNS,
} ProfCsvColumn;

/* The metric of a row of kind "thread". */
#define PROF_METRIC_ZONE_TIME "zone_time"

/* The columns' titles, NULL-terminated. */
extern const char *const prof_csv_titles[PROF_CSV_COLUMNS + 1];

/* Writes the snapshot as docs/csv.md describes it, whatever the locale. Returns 0 or -ENOMEM;
 * the caller checks the stream for errors. */
int prof_csv_write(FILE *out, const ProfSnapshot *snapshot);
