#include "record/tracks/catch-up.h"

#include "record/tracks/iterations.h"
#include "record/tracks/series.h"
#include "record/tracks/totals.h"

static void clear_usage(ProfSegNode *node)
{
    if (node->flags & PROF_NODE_OUTLIVES_RESETS)
        return;
    prof_store(node->usage.count, 0);
    prof_store(node->usage.total, 0);
    prof_store(node->flags, node->flags & PROF_NODE_IS_OWN_METRIC);
}

static void clear_node(ProfSegNode *node, uint64_t reset_ticks)
{
    if (prof_kind_is_command(node->kind) || node->kind == PROF_KIND_SITE) {
        ProfShadowTotals *shadow = prof_shadow_totals_of(node);
        if (shadow)
            *shadow->settled = (ProfSegNode){.min = UINT64_MAX};
    } else if (node->metric) {
        /* What an instrument would have read at the reset is unknown. Without the token, the
         * open call's first reading is never matched, so the call is left out of this metric. */
        node->token = 0;
    } else if (node->kind == PROF_KIND_ZONE && node->open_since && node->open_since < reset_ticks) {
        if (prof_zone_has_ended_elsewhere(node))
            prof_store(prof_node_tail(node)->ended_at, reset_ticks + 1);
        prof_store(node->open_since, reset_ticks);
    }

    prof_series_clear(node);
    if (node->kind == PROF_KIND_ZONE)
        prof_store(prof_node_tail(node)->lent, 0);
    if (node->iterations) {
        ProfSegNode *sums = prof_at(node->iterations);
        prof_series_clear(sums);
        prof_store(sums->open_since, 0);
    }
}

static void clear_track(ProfTrack *track)
{
    uint64_t reset_ticks = prof_load(prof_header()->reset_ticks);
    PROF_FOR_EACH_NODE (node, track)
        if (node->kind == PROF_KIND_USAGE)
            clear_usage(node);
        else
            clear_node(node, reset_ticks);
    track->first_changed = 0;
}

void prof_track_catch_up_with(ProfTrack *track, uint64_t epoch)
{
    uint32_t generation = prof_acquire(prof_header()->generation);
    uint64_t iteration = prof_load(prof_header()->iteration);
    prof_series_end_batch(track);
    if (generation != track->shared.generation)
        clear_track(track);
    else if (iteration != track->shared.iteration &&
             prof_track_root(track)->kind == PROF_KIND_THREAD)
        prof_iterations_close(track);

    /* Paired with a reader's check that neither number changed while it read the track. */
    prof_publish(track->shared.iteration, iteration);
    prof_publish(track->shared.generation, generation);
    prof_fence_before_overwrite();
    track->cursor.epoch = epoch;
    track->cursor.batch_end = 0;
}
