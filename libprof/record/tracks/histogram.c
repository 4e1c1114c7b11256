#include "record/tracks/histogram.h"

#include "record/store/arena.h"
#include "record/store/losses.h"

static unsigned precision_of(const ProfSegNode *node)
{
    return prof_bucket_precision(node->kind, node->metric);
}

static uint64_t get_count(ProfRef row, uint64_t column)
{
    return row ? prof_bucket_load(row, prof_at((ProfRef)prof_bucket_offset(row, column))) : 0;
}

static void set_count(ProfRef row, uint64_t column, uint64_t count)
{
    void *counter = prof_at((ProfRef)prof_bucket_offset(row, column));
    if (row & PROF_ROW_IS_NARROW)
        prof_store(*(uint32_t *)counter, (uint32_t)count);
    else
        prof_store(*(uint64_t *)counter, count);
}

void prof_histogram_grow_and_add(ProfSegNode *node, uint64_t value)
{
    unsigned precision = precision_of(node), index = prof_bucket_row(value, precision);
    uint32_t first = prof_bucket_first_column(index, precision);
    uint32_t end = prof_bucket_end_column(precision);
    ProfRef old = node->rows[index], row = old ? 0 : PROF_ROW_IS_NARROW;
    size_t size = prof_bucket_size(row);
    char *counters = prof_arena_alloc((end - first) * size, PROF_CACHE_LINE);
    if (!counters) {
        prof_store(node->flags, node->flags | PROF_NODE_LACKS_BUCKETS);
        prof_count_loss(PROF_LOSS_HISTOGRAM, 0);
        return;
    }
    row += prof_ref_of(counters - first * size);
    for (uint32_t column = first; old && column < end; column++)
        set_count(row, column, get_count(old, column));
    set_count(row, value >> index, get_count(old, value >> index) + 1);
    prof_publish(node->rows[index], row);
}

void prof_histogram_add(ProfSegNode *node, uint64_t value)
{
    /* Otherwise readers find the histogram short, and say so. */
    if (prof_bucket_row(value, precision_of(node)) < PROF_STORED_ROWS)
        prof_histogram_add_inline(prof_arena_base, node, value, precision_of(node));
}

void prof_histogram_remove(ProfSegNode *node, uint64_t value)
{
    size_t index = prof_bucket_row(value, precision_of(node));
    uint64_t count = index < PROF_STORED_ROWS ? get_count(node->rows[index], value >> index) : 0;
    if (count > 0)
        set_count(node->rows[index], value >> index, count - 1);
}

void prof_histogram_clear(ProfSegNode *node)
{
    unsigned precision = precision_of(node);
    for (unsigned index = 0; index < PROF_STORED_ROWS; index++)
        for (uint32_t column = prof_bucket_first_column(index, precision);
             node->rows[index] && column < prof_bucket_end_column(precision); column++)
            set_count(node->rows[index], column, 0);
}
