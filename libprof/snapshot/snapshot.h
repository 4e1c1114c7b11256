/* Every series of one or more runs: the one model behind each view and format. */
#pragma once

#include "snapshot/run-info.h"
#include "snapshot/tree.h"

typedef struct {
    ProfRun *runs;    /* a list */
    ProfTree *tracks; /* a root for each track of each run; nothing is merged */
} ProfSnapshot;

/* NULL if memory ran out. */
ProfSnapshot *prof_snapshot_new(void);
void prof_snapshot_free(ProfSnapshot *snapshot);
