#include "record/tracks/iterations.h"

#include "record/store/clock.h"
#include "record/store/losses.h"
#include "record/tracks/histogram.h"
#include "record/tracks/totals.h"

void prof_iterations_mark_inexact(ProfSegNode *node)
{
    prof_store(node->flags, node->flags | PROF_NODE_LACKS_ITERATIONS);
}

static ProfSegNode *obtain_sums(ProfSegNode *node)
{
    if (node->iterations)
        return prof_at(node->iterations);
    ProfSegNode *sums = prof_node_new(PROF_KIND_ZONE, prof_seg_node_name(node));
    if (sums) {
        prof_publish(node->iterations, prof_ref_of(sums));
    } else if (!(node->flags & PROF_NODE_LACKS_ITERATIONS)) {
        prof_iterations_mark_inexact(node);
        prof_count_loss(PROF_LOSS_MEMORY, 0);
    }
    return sums;
}

/* The list of changed nodes runs through the `next` of each node's sums, which no reader
 * follows. */
void prof_iterations_add_changed(ProfTrack *track, ProfSegNode *node)
{
    ProfSegNode *sums = obtain_sums(node);
    if (!sums)
        return;
    sums->next = track->first_changed;
    track->first_changed = prof_ref_of(node);
    prof_store(node->flags, node->flags | PROF_NODE_IS_CHANGED);
}

static void add_sum(ProfSegNode *sums, ProfSegCall sum, uint64_t now, uint64_t calls_covered)
{
    prof_histogram_add(sums, sum.value);
    prof_totals_update(sums, sum, now, calls_covered);
}

void prof_iterations_close(ProfTrack *track)
{
    if (track->shared.iteration == 0)
        PROF_FOR_EACH_NODE (node, track)
            if (prof_kind_is_timed(node->kind) && !node->metric && node->sequence > 0)
                prof_iterations_mark_changed(track, node);

    for (uint64_t now = prof_clock_now(); track->first_changed;) {
        ProfSegNode *node = prof_at(track->first_changed), *sums = prof_at(node->iterations);
        /* The first sum began with the series' first call. Later ones only need to be no earlier.
         */
        uint64_t began = sums->sequence == 0 ? prof_node_tail(node)->first.began : now;
        add_sum(sums, (ProfSegCall){node->total - sums->total, began}, now, node->sequence / 2);
        prof_store(node->flags, node->flags & ~PROF_NODE_IS_CHANGED);
        track->first_changed = sums->next;
    }
}

void prof_iterations_add_sum(ProfSegNode *node, uint64_t began, uint64_t ns)
{
    ProfSegNode *sums = obtain_sums(node);
    if (sums)
        add_sum(sums, (ProfSegCall){ns, began}, prof_clock_now(), 0);
}
