/* A checkpoint's samples. Functions and lines have no origin to be found by, so they go by a hash
 * of their path from the zone or thread that they are under. */
#pragma once

#include "snapshot/model/snapshot.h"

#include <glib.h>

/* Returns (transfer full) the count and total of each of the snapshot's sampled nodes. */
GBytes *prof_sample_totals_new(const ProfSnapshot *snapshot);

/* Returns (transfer full) (element-type ProfSampleTotal) what the sampled nodes of a `later`
 * snapshot had in `totals`, by the nodes' numbers. `matched_runs` is from
 * prof_checkpoint_match_runs(). */
GArray *prof_sample_totals_match(GBytes *totals, const GPtrArray *matched_runs,
                                 const ProfSnapshot *later);

typedef struct {
    uint64_t count, ns;
} ProfSampleTotal;

static inline ProfSampleTotal prof_sample_total_of(const GArray *matched, const ProfNode *node)
{
    return node->number < matched->len ? g_array_index(matched, ProfSampleTotal, node->number)
                                       : (ProfSampleTotal){0};
}
