#include "snapshot/read/read-segment.h"

#include "base/atomics.h"
#include "snapshot/read/read-track.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A run is read again if it was reset during the read. */
#define MAX_READ_TRIES 4

static bool mark_not_exact(ProfNode *node)
{
    ProfNodeData *data = prof_node_edit_data(node);
    if (!data)
        return false;
    data->figures.inexact = true;
    for (ProfMetric *metric = data->extras ? data->extras->metrics : NULL; metric;
         metric = metric->next)
        metric->figures.inexact = true;
    ProfNode *child = node->first_child;
    while (child && mark_not_exact(child))
        child = child->next_sibling;
    return !child;
}

static bool read_run(ProfTracksRequest request)
{
    ProfTree *tree = request.tree;
    ProfRun *run = request.run;
    ProfSegmentView *view = request.view;
    const ProfSegHeader *header = prof_segment_view_header(view);
    ProfNode *last_old_root = tree->top->last_child;
    bool is_torn = true, unreadable = false;
    for (int tries = 0; is_torn && tries < MAX_READ_TRIES; tries++) {
        if (tries > 0) {
            prof_tree_truncate(tree, last_old_root);
            prof_run_read(run, view);
            request.earlier = NULL;
        }
        if (!prof_tracks_read(request, &unreadable))
            return false;
        prof_fence_after_copy();
        is_torn = prof_load(header->generation) != run->generation;
    }

    bool was_cut = run->was_cut = prof_segment_view_was_cut(view);
    ProfNode *root = last_old_root ? last_old_root->next_sibling : tree->top->first_child;
    for (; root; root = root->next_sibling) {
        prof_node_add_up(root);
        if ((is_torn || was_cut) && !mark_not_exact(root))
            return false;
    }

    /* The program itself can read what lies past the file's end. */
    bool incomplete = !view->measure && !was_cut && prof_load(header->incomplete);
    return request.only ||
           (prof_run_read_losses(run, view) &&
            prof_run_add_loss(run, incomplete ? PROF_LOSS_INCOMPLETE : PROF_LOSS_DAMAGED, NULL,
                              incomplete || unreadable || was_cut));
}

static int add_run(ProfSnapshot *snapshot, ProfSegmentView *view, const ProfParsedPath *only,
                   const ProfSnapshot *earlier)
{
    ProfRun *run = calloc(1, sizeof *run);
    if (!run)
        return -ENOMEM;
    prof_run_read(run, view);

    ProfRun **link = &snapshot->runs;
    const ProfRun *earlier_run = earlier ? earlier->runs : NULL;
    uint32_t number = 0;
    for (; *link; link = &(*link)->next, number++) {
        if (strcmp((*link)->id, run->id) == 0) {
            prof_run_free(run);
            return 0;
        }
        earlier_run = earlier_run ? earlier_run->next : NULL;
    }
    *link = run;
    bool continues = earlier_run && earlier_run->generation == run->generation &&
                     strcmp(earlier_run->id, run->id) == 0;
    ProfTracksRequest request = {
        snapshot->tracks, run, number, view, only, continues ? earlier->tracks : NULL};
    return read_run(request) ? 0 : -ENOMEM;
}

int prof_snapshot_add_segment(ProfSnapshot *snapshot, ProfSegmentView *view)
{
    return add_run(snapshot, view, NULL, NULL);
}

int prof_snapshot_add_segment_again(ProfSnapshot *snapshot, ProfSegmentView *view,
                                    const ProfSnapshot *earlier)
{
    return add_run(snapshot, view, NULL, earlier);
}

int prof_snapshot_add_part(ProfSnapshot *snapshot, ProfSegmentView *view,
                           const ProfParsedPath *only)
{
    return add_run(snapshot, view, only, NULL);
}
