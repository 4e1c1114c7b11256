#include "snapshot/read/read-segment.h"

#include "base/atomics.h"
#include "snapshot/read/read-track.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define TRIES_BETWEEN_RESETS 4

static void mark_not_exact(ProfNode *node)
{
    node->figures.inexact = true;
    for (ProfMetric *metric = node->metrics; metric; metric = metric->next)
        metric->figures.inexact = true;
    for (ProfNode *child = node->first_child; child; child = child->next_sibling)
        mark_not_exact(child);
}

static bool read_run(ProfTree *tree, ProfRun *run, uint32_t number, ProfSegmentView *view,
                     const ProfParsedPath *only)
{
    const ProfSegHeader *header = prof_segment_view_header(view);
    ProfNode *last_old_root = tree->top->last_child;
    bool is_torn = true, unreadable = false;
    for (int tries = 0; is_torn && tries < TRIES_BETWEEN_RESETS; tries++) {
        if (tries > 0) {
            prof_tree_truncate(tree, last_old_root);
            prof_run_read(run, view);
        }
        ProfTracksWanted wanted = {tree, run, number, view, only};
        if (!prof_tracks_read(wanted, &unreadable))
            return false;
        prof_fence_after_copy();
        is_torn = prof_load(header->generation) != run->generation;
    }

    bool was_cut = run->was_cut = prof_segment_view_was_cut(view);
    ProfNode *root = last_old_root ? last_old_root->next_sibling : tree->top->first_child;
    for (; root; root = root->next_sibling) {
        prof_node_add_up(root);
        if (is_torn || was_cut)
            mark_not_exact(root);
    }

    /* The program itself can read what lies past the file's end. */
    bool incomplete = !view->measure && !was_cut && prof_load(header->incomplete);
    return only || (prof_run_read_losses(run, view) &&
                    prof_run_add_loss(run, incomplete ? PROF_LOSS_INCOMPLETE : PROF_LOSS_DAMAGED,
                                      NULL, incomplete || unreadable || was_cut));
}

int prof_snapshot_add_part(ProfSnapshot *snapshot, ProfSegmentView *view,
                           const ProfParsedPath *only)
{
    ProfRun *run = calloc(1, sizeof *run);
    if (!run)
        return -ENOMEM;
    prof_run_read(run, view);

    ProfRun **link = &snapshot->runs;
    uint32_t number = 0;
    for (; *link; link = &(*link)->next, number++) {
        if (strcmp((*link)->id, run->id) == 0) {
            prof_run_free(run);
            return 0;
        }
    }
    *link = run;
    return read_run(snapshot->tracks, run, number, view, only) ? 0 : -ENOMEM;
}

int prof_snapshot_add_segment(ProfSnapshot *snapshot, ProfSegmentView *view)
{
    return prof_snapshot_add_part(snapshot, view, NULL);
}
