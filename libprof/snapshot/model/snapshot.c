#include "snapshot/model/snapshot.h"

#include <math.h>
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

ProfCapacity prof_track_capacity(const ProfNode *root)
{
    const ProfNodeDetails *details = prof_node_details(root);
    const ProfRun *run = details->track.run;
    if (details->capacity.count > 0 || !run)
        return details->capacity;
    uint32_t count = details->track.threads > 0 ? details->track.threads : 1;
    return (ProfCapacity){count, run->lacks_elapsed ? NAN : count * (double)run->elapsed};
}

bool prof_track_add_capacity(ProfNode *root, const ProfNode *track)
{
    ProfCapacity added = prof_track_capacity(track);
    ProfNodeDetails *details = prof_node_edit_details(root);
    if (details) {
        details->capacity.count += added.count;
        details->capacity.wall += added.wall;
    }
    return details != NULL;
}
