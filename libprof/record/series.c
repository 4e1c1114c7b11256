#include "record/series.h"

#include "record/losses.h"

#define LONGEST_NS (UINT64_C(1) << 60)

static ProfRef ensure_row(ProfSegNode *node, unsigned row)
{
    if (!node->rows[row]) {
        uint32_t first = prof_bucket_first_column(row, prof_bucket_precision(node->kind));
        uint32_t columns = prof_bucket_end_column(prof_bucket_precision(node->kind)) - first;
        uint64_t *counters = prof_arena_alloc(columns * sizeof *counters, PROF_CACHE_LINE);
        if (counters)
            prof_publish(node->rows[row], prof_ref_of(counters - first));
    }
    return node->rows[row];
}

void prof_series_add(ProfSegNode *node, uint64_t begin, uint64_t ns)
{
    unsigned row = prof_bucket_row(ns, prof_bucket_precision(node->kind));
    if (ensure_row(node, row))
        prof_series_count_bucket(prof_arena_base, node->rows[row], ns >> row);
    else
        prof_count_loss(PROF_LOSS_HISTOGRAM, 0);
    prof_series_add_totals(node, begin, ns);
}

bool prof_series_add_checked(ProfSegNode *node, uint64_t begin, uint64_t ns)
{
    /* With every value below 2^60 and their sum below 2^64, the squares stay below 2^124. */
    if (ns >= LONGEST_NS || ns > UINT64_MAX - node->total) {
        prof_count_loss(PROF_LOSS_OUT_OF_RANGE, prof_seg_node_name(node));
        return false;
    }
    prof_series_add(node, begin, ns);
    return true;
}
