/* Counts values in a node's histogram, whose rows are made on demand. */
#pragma once

#include "segment/buckets.h"

/* For a value whose row is missing, or whose counter is full. */
__attribute__((cold)) void prof_histogram_grow_and_add(ProfSegNode *node, uint64_t value);

/* For loops, which have the arena's base and the node's precision at hand. */
static inline void prof_histogram_add_inline(char *base, ProfSegNode *node, uint64_t value,
                                             unsigned precision)
{
    size_t index = prof_bucket_row(value, precision), column = value >> index;
    ProfRef row = node->rows[index];
    if (__builtin_expect(row & PROF_ROW_IS_NARROW, 1)) {
        uint32_t *counter = (uint32_t *)(base + row - PROF_ROW_IS_NARROW) + column, count;
        if (!__builtin_add_overflow(*counter, 1U, &count)) {
            prof_store(*counter, count);
            return;
        }
    } else if (row) {
        prof_increase(((uint64_t *)(base + row))[column], 1);
        return;
    }
    prof_histogram_grow_and_add(node, value);
}

void prof_histogram_add(ProfSegNode *node, uint64_t value);
void prof_histogram_remove(ProfSegNode *node, uint64_t value);
void prof_histogram_clear(ProfSegNode *node);
