#include "snapshot/model/snapshot.h"

#include <stdlib.h>

ProfSnapshot *prof_snapshot_new(void)
{
    ProfSnapshot *snapshot = calloc(1, sizeof *snapshot);
    if (snapshot && !(snapshot->tracks = prof_tree_new())) {
        free(snapshot);
        return NULL;
    }
    return snapshot;
}

void prof_snapshot_free(ProfSnapshot *snapshot)
{
    if (!snapshot)
        return;
    for (ProfRun *run = snapshot->runs, *next; run; run = next) {
        next = run->next;
        prof_run_free(run);
    }
    prof_tree_free(snapshot->tracks);
    prof_tree_free(snapshot->ranks);
    free(snapshot);
}
