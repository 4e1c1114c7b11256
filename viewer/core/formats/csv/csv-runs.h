/* The runs, tracks and losses that a file's rows name. */
#pragma once

#include "core/formats/csv/csv-row.h"
#include "snapshot/model/snapshot.h"

typedef struct ProfCsvRuns ProfCsvRuns;

/* It adds to the snapshot, and to the texts in `notices`. */
ProfCsvRuns *prof_csv_runs_new(ProfSnapshot *snapshot, GPtrArray *notices);
void prof_csv_runs_free(ProfCsvRuns *runs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfCsvRuns, prof_csv_runs_free)

ProfNode *prof_csv_runs_obtain_track(ProfCsvRuns *runs, const ProfCsvRow *row, ProfKind kind,
                                     GError **error);
gboolean prof_csv_runs_add_loss(ProfCsvRuns *runs, const ProfCsvRow *row, GError **error);

/* The cause in a row's name, or 0. */
ProfLossCause prof_csv_loss_cause(const ProfCsvRow *row);

/* After the last row: puts the tracks run by run. A file with no rows gets one empty run. */
void prof_csv_runs_finish(ProfCsvRuns *runs);
