/* Imbalance across the ranks of a parallel job. It is gathered one run at a time, in a tree that
 * does not grow with their number. */
#pragma once

#include "snapshot/model/snapshot.h"

/* Adds a run if it has a rank, and makes `*ranks` with the first. The run must outlast that. Its
 * tracks, if it has any, start at `track`. A rank's runs must come one after another. False if
 * memory ran out. */
bool prof_ranks_add_run(ProfTree **ranks, const ProfRun *run, const ProfNode *track);

/* All of a snapshot's runs, into its own `ranks`. */
bool prof_ranks_gather(ProfSnapshot *snapshot);

/* These set the balance of every node under a root of a tree by path, or by name. `track` is one of
 * the tracks merged in that root. False if memory ran out. */
bool prof_ranks_mark_paths(const ProfTree *ranks, ProfNode *root, const ProfNode *track);
bool prof_ranks_mark_names(const ProfTree *ranks, ProfNode *root);
