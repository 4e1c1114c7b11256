/* A node's totals: the count, sum, minimum, maximum and sum of squares of its calls, and the first
 * of them. Each change is made while `sequence` is odd, so that a reader can tell when its copy is
 * inconsistent. */
#pragma once

#include "base/atomics.h"
#include "record/store/arena.h"

static inline void prof_totals_begin_change(ProfSegNode *node)
{
    prof_increase(node->sequence, 1);
    prof_fence_before_overwrite();
}

static inline void prof_totals_end_change(ProfSegNode *node)
{
    prof_fence_before_overwrite();
    prof_increase(node->sequence, 1);
}

static inline void prof_totals_set_first(ProfSegNode *node, ProfSegCall first)
{
    prof_store(prof_node_tail(node)->first.value, first.value);
    prof_store(prof_node_tail(node)->first.began, first.began);
}

/* Only during a change. Sets `open_since` in the same step, so that no time counts twice. */
static inline void prof_totals_count(ProfSegNode *node, uint64_t begin, uint64_t ns,
                                     uint64_t open_since)
{
    if (__builtin_expect(ns < node->min, 0)) {
        /* A first call is always a new minimum, so looking for it here costs other calls nothing.
         */
        if (prof_load(node->sequence) == 1)
            prof_totals_set_first(node, (ProfSegCall){ns, begin});
        prof_store(node->min, ns);
    }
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
}

/* Adds a call that began after all the node's others, as those on the hot path do. */
static inline void prof_totals_add_next(ProfSegNode *node, uint64_t begin, uint64_t ns)
{
    prof_totals_begin_change(node);
    prof_totals_count(node, begin, ns, 0);
    prof_totals_end_change(node);
}

/* Adds a call that may have begun before others, as spans, commands and fibers' zones can. `at` is
 * for `max_at`. */
static inline void prof_totals_update(ProfSegNode *node, ProfSegCall call, uint64_t at,
                                      uint64_t open_since)
{
    bool is_first = node->sequence == 0 || call.began < prof_node_tail(node)->first.began;
    prof_totals_begin_change(node);
    prof_totals_count(node, at, call.value, open_since);
    if (is_first)
        prof_totals_set_first(node, call);
    prof_totals_end_change(node);
}

static inline void prof_totals_add(ProfSegNode *node, uint64_t begin, uint64_t ns)
{
    prof_totals_update(node, (ProfSegCall){ns, begin}, begin, 0);
}

/* Replaces the totals, to take calls out of them. It must come before prof_histogram_remove(), or a
 * reader would find too few calls in the histogram. `totals` needs a tail only if it has calls. */
static inline void prof_totals_set(ProfSegNode *node, const ProfSegNode *totals)
{
    prof_totals_begin_change(node);
    if (totals->sequence > 0)
        prof_totals_set_first(node, prof_node_tail(totals)->first);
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
