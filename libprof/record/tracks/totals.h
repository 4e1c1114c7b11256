/* A node's totals: the count, sum, minimum, maximum and sum of squares of its calls. Each change
 * is made while `sequence` is odd, so that a reader can tell when its copy is inconsistent. */
#pragma once

#include "base/atomics.h"
#include "record/store/arena.h"

/* Adds one call. Sets `open_since` in the same step, so that no time counts twice. */
static inline void prof_totals_update(ProfSegNode *node, uint64_t begin, uint64_t ns,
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

static inline void prof_totals_add(ProfSegNode *node, uint64_t begin, uint64_t ns)
{
    prof_totals_update(node, begin, ns, 0);
}

/* Replaces the totals, to take calls out of them. It must come before prof_histogram_remove(), or a
 * reader would find too few calls in the histogram. */
static inline void prof_totals_set(ProfSegNode *node, const ProfSegNode *totals)
{
    prof_increase(node->sequence, 1);
    prof_fence_before_overwrite();
    prof_store(node->total, totals->total);
    prof_store(node->min, totals->min);
    prof_store(node->max, totals->max);
    prof_store(node->max_at, totals->max_at);
    prof_store(node->squares_low, totals->squares_low);
    prof_store(node->squares_high, totals->squares_high);
    prof_publish(node->sequence, totals->sequence);
}

/* A provisional command may still be renamed, which takes it out of its series, but a minimum or
 * maximum cannot be subtracted. So a series that has had such commands also keeps its totals
 * without them, from which it is added up again. Its node's `token` refers to this record. */
typedef struct {
    ProfSegNode *settled; /* the totals without the provisional commands */
    ProfSegNode *rebuilt; /* where the new totals are added up */
    bool is_being_rebuilt;
} ProfShadowTotals;

/* For a command's node (nullable). NULL if it has had no provisional command. */
static inline ProfShadowTotals *prof_shadow_totals_of(const ProfSegNode *node)
{
    return node && node->token ? prof_at((ProfRef)node->token) : NULL;
}
