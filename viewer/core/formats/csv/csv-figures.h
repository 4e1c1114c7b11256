/* Turns a row's numbers into a series' figures, as far as they are still there. */
#pragma once

#include "core/formats/csv/csv-row.h"
#include "snapshot/model/self-time.h"

/* What one row's figures borrow, until the next. It starts as zeroes. */
typedef struct {
    ProfImportedStats imported;
    ProfBucket *buckets;
    size_t room;
    ProfBucketList *histogram;
} ProfCsvScratch;

void prof_csv_scratch_clear(ProfCsvScratch *scratch);

/* `calls` starts as zeroes. It borrows from `scratch`, until the next row. */
gboolean prof_csv_read_figures(const ProfCsvRow *row, ProfCsvScratch *scratch, ProfKind kind,
                               ProfNodeFields *calls, GError **error);

/* Once a tree has all its rows: adds it up, so that each `self` is the file's. */
void prof_csv_add_up(ProfTree *tree);
