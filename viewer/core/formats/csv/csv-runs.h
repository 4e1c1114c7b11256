/* Creates a snapshot's runs, tracks and losses as the rows of a CSV file name them. */
#pragma once

#include "core/formats/csv/csv-row.h"
#include "snapshot/model/snapshot.h"

typedef struct ProfCsvRuns ProfCsvRuns;

/* Adds to `snapshot` (transfer none), and puts warnings in `notices` (transfer none)
 * (element-type utf8). */
ProfCsvRuns *prof_csv_runs_new(ProfSnapshot *snapshot, GPtrArray *notices);
void prof_csv_runs_free(ProfCsvRuns *runs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfCsvRuns, prof_csv_runs_free)

/* Returns (transfer none) the root of the row's track, which is added if it is new. */
ProfNode *prof_csv_runs_obtain_track(ProfCsvRuns *runs, const ProfCsvRow *row, ProfKind kind,
                                     GError **error);
gboolean prof_csv_runs_add_loss(ProfCsvRuns *runs, const ProfCsvRow *row, GError **error);

/* The loss cause that the row's `name` cell spells, or 0. */
ProfLossCause prof_csv_loss_cause(const ProfCsvRow *row);

/* Call this after the last row. Orders the tracks by run; a file with no rows gets one empty
 * run. */
void prof_csv_runs_finish(ProfCsvRuns *runs);
