/* Each series' sum per iteration. A thread's track lists the nodes that have changed, so that the
 * end of an iteration costs nothing for the paths that it did not touch. */
#pragma once

#include "record/tracks/track.h"

/* The slow part of prof_iterations_mark_changed(). */
void prof_iterations_add_changed(ProfTrack *track, ProfSegNode *node);

/* Call when the node has finished a call. Until the track's first iteration ends, nothing need be
 * marked. */
static inline void prof_iterations_mark_changed(ProfTrack *track, ProfSegNode *node)
{
    if (!(node->flags & (PROF_NODE_IS_CHANGED | PROF_NODE_LACKS_ITERATIONS)))
        prof_iterations_add_changed(track, node);
}

/* Adds the sums of the iteration that a thread's track was in. prof_series_end_batch() must come
 * first. */
void prof_iterations_close(ProfTrack *track);

/* Adds one iteration's sum to a device's node. A device's sums are worked out by its collector. */
void prof_iterations_add_sum(ProfSegNode *node, uint64_t began, uint64_t ns);

/* From now on the node's sums are left out, or marked as not exact. */
void prof_iterations_mark_inexact(ProfSegNode *node);
