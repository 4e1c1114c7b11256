/* Adds a finished call to a node's totals and histogram. */
#pragma once

#include "record/arena.h"
#include "segment/atomics.h"
#include "segment/buckets.h"

/* `row` must exist. Buckets are counted before totals, so a reader that finds fewer calls in the
 * histogram than in the totals knows that some are missing. */
static inline void prof_series_count_bucket(char *base, ProfRef row, uint64_t column)
{
    uint64_t *counter = (uint64_t *)(base + row) + column;
    prof_store(*counter, *counter + 1);
}

static inline ProfWide prof_series_squares(const ProfSegNode *node)
{
    return (ProfWide)node->squares_high << 64 | node->squares_low;
}

/* Also marks the node as no longer open, in the same step, so that no time counts twice. */
static inline void prof_series_add_totals(ProfSegNode *node, uint64_t begin, uint64_t ns)
{
    uint64_t sequence = node->sequence;
    prof_store(node->sequence, sequence + 1);
    prof_fence_before_overwrite();

    prof_store(node->open_since, 0);
    prof_store(node->total, node->total + ns);
    ProfWide squares = prof_series_squares(node) + (ProfWide)ns * ns;
    prof_store(node->squares_low, (uint64_t)squares);
    prof_store(node->squares_high, (uint64_t)(squares >> 64));
    if (__builtin_expect(ns < node->min, 0))
        prof_store(node->min, ns);
    if (__builtin_expect(ns > node->max, 0)) {
        prof_store(node->max, ns);
        prof_store(node->max_at, begin);
    }
    prof_publish(node->sequence, sequence + 2);
}

/* Both steps, making the histogram's row if need be. */
void prof_series_add(ProfSegNode *node, uint64_t begin, uint64_t ns);

/* For a duration that we did not measure ourselves. One that is absurd, or would overflow the
 * sums, is counted as a loss instead. */
bool prof_series_add_checked(ProfSegNode *node, uint64_t begin, uint64_t ns);
