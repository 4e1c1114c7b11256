/* Puts the runs of many snapshots into one. A run that comes twice counts once. */
#pragma once

#include "snapshot/model/snapshot.h"

#include <gio/gio.h>

typedef struct ProfGathering ProfGathering;

/* Folded, its size follows the number of distinct paths rather than that of the runs. */
ProfGathering *prof_gathering_new(gboolean folds);
void prof_gathering_free(ProfGathering *gathering);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfGathering, prof_gathering_free)

gboolean prof_gathering_has_run(const ProfGathering *gathering, const ProfRun *run);
guint prof_gathering_count_runs(const ProfGathering *gathering);

/* NULL until it has one. */
const ProfRun *prof_gathering_get_first_run(const ProfGathering *gathering);

/* Takes `part`. `is_wanted` has a place for each of its runs; those wanted are numbered on from the
 * count so far. */
gboolean prof_gathering_add(ProfGathering *gathering, ProfSnapshot *part, const guint8 *is_wanted,
                            GError **error);

/* It has folded a rank's runs with another's between them, so its imbalance is wrong. */
gboolean prof_gathering_has_scattered_rank(const ProfGathering *gathering);

/* The lowest rank below the highest that no run has, or -1. */
int prof_gathering_find_missing_rank(const ProfGathering *gathering);

ProfSnapshot *prof_gathering_finish(ProfGathering *gathering);
