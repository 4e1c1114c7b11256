/* Adds finished calls to a node's totals and histogram, and to its track's ring. */
#pragma once

#include "record/track.h"

/* Sets `open_since` in the same step, so that no time counts twice. */
static inline void prof_series_update(ProfSegNode *node, uint64_t begin, uint64_t ns,
                                      uint64_t open_since)
{
    prof_increase(node->sequence, 1);
    prof_fence_before_overwrite();

    if (__builtin_expect(ns < node->min, 0))
        prof_store(node->min, ns);
    if (__builtin_expect(ns > node->max, 0)) {
        prof_store(node->max, ns);
        prof_store(node->max_at, begin);
    }
    prof_store(node->open_since, open_since);
    prof_increase(node->total, ns);

    /* The hot path's ns has 32 bits, which lets the compiler drop the square's high half. */
    uint64_t squares_low;
    if (__builtin_expect(__builtin_add_overflow(node->squares_low, ns * ns, &squares_low), 0))
        prof_increase(node->squares_high, 1);
    if (ns > UINT32_MAX)
        prof_increase(node->squares_high, (uint64_t)((ProfU128)ns * ns >> 64));
    prof_store(node->squares_low, squares_low);

    prof_fence_before_overwrite();
    prof_increase(node->sequence, 1);
}

static inline void prof_series_add_totals(ProfSegNode *node, uint64_t begin, uint64_t ns)
{
    prof_series_update(node, begin, ns, 0);
}

/* Finishes the work that the hot path has left for later. */
void prof_series_end_batch(ProfTrack *track);

/* A duration that is absurd, or would overflow the sums, is counted as a loss instead. `note` may
 * be NULL. */
void prof_series_add_call(ProfTrack *track, ProfSegNode *node, uint64_t begin, uint64_t ns,
                          const char *note);

/* The same with no event in the ring. False if it was a loss. */
bool prof_series_add_value(ProfSegNode *node, uint64_t begin, uint64_t value);

/* Forgets its finished calls. Readers must not be trusting the track. */
void prof_series_clear(ProfSegNode *node);

/* Takes calls back. Before prof_histogram_remove(), or the histogram would hold too few. */
void prof_series_set_totals(ProfSegNode *node, const ProfSegNode *totals);
