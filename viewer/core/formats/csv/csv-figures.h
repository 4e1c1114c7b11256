/* Turns the numbers in a CSV row into a series' figures. Missing cells are worked out from the
 * others where possible, and cells that contradict each other are an error. */
#pragma once

#include "core/formats/csv/csv-row.h"
#include "snapshot/model/self-time.h"

/* Storage that one row's figures point into, reused for the next row. Zero it before first use. */
typedef struct {
    ProfImportedStats imported;
    ProfBucket *buckets;
    size_t capacity;
    ProfBucketList *histogram;
} ProfCsvScratch;

void prof_csv_scratch_clear(ProfCsvScratch *scratch);

/* `calls` must be zeroed. The result points into `scratch`, and is valid until the next row. */
gboolean prof_csv_read_figures(const ProfCsvRow *row, ProfCsvScratch *scratch, ProfKind kind,
                               ProfNodeFields *calls, GError **error);

/* Call this after the last row. Adds the tree up so that each self time is the one in the file. */
void prof_csv_add_up(ProfTree *tree, gboolean has_selves);

/* Notes the time of a thread that has a row of its own, for prof_csv_add_up(). */
void prof_csv_keep_thread_time(ProfNode *root, const ProfNumber *total);

/* The usage that the row's metric names, or PROF_USAGE_COUNT. */
ProfUsage prof_csv_usage(const ProfCsvRow *row);
