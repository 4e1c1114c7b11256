#include "snapshot/model/snapshot.h"

#include <stdlib.h>

ProfSnapshot *prof_snapshot_new(void)
{
    return prof_snapshot_new_like(NULL);
}

ProfSnapshot *prof_snapshot_new_like(const ProfSnapshot *earlier)
{
    ProfSnapshot *snapshot = calloc(1, sizeof *snapshot);
    if (snapshot && !(snapshot->tracks = prof_tree_new(earlier ? earlier->tracks->paths : NULL))) {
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
    prof_tree_unref(snapshot->tracks);
    prof_tree_unref(snapshot->ranks);
    free(snapshot);
}
