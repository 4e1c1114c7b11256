/* Measures imbalance across the ranks of a parallel job, and across the threads of a process. The
 * runs are added one at a time to a tree that has only one node more for each rank. */
#pragma once

#include "snapshot/model/snapshot.h"

/* Adds a run if it has a rank or several threads, and creates `*ranks` if that is NULL. The run
 * must outlast `*ranks`. `first` (nullable) is where the run's tracks, if any, start. A rank's runs
 * must be added one after another. False if memory ran out. */
bool prof_ranks_add_run(ProfTree **ranks, const ProfRun *run, const ProfNode *first);

/* Adds all of a snapshot's runs to `snapshot->ranks`. False if memory ran out. */
bool prof_ranks_add_all(ProfSnapshot *snapshot);

/* These set the balance of every node under a root of a tree by path, or by name. `track` is one of
 * the tracks merged in that root. False if memory ran out. */
bool prof_ranks_mark_paths(const ProfTree *ranks, ProfNode *root, const ProfNode *track);
bool prof_ranks_mark_names(const ProfTree *ranks, ProfNode *root);

/* The time that a job's ranks spent in MPI's calls, apart from starting and stopping. */
typedef struct {
    const ProfRun *quickest; /* the rank with the least; NULL unless several have any */
    double least, mean;
} ProfMpiTimes;

/* `ranks` is (nullable). */
ProfMpiTimes prof_ranks_mpi_times(const ProfTree *ranks);

bool prof_node_is_mpi_exchange(const ProfNode *node);
