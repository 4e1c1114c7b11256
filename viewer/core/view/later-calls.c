#include "core/view/later-calls.h"

#include "core/base/out-of-memory.h"

#include <glib.h>

static void add_series(ProfFigures *sum, const ProfFigures *series)
{
    if (!prof_later_calls_differ(series)) {
        prof_abort_if_false(prof_figures_merge(sum, series));
        return;
    }
    uint64_t first = series->first;
    g_autoptr(GArray) buckets = g_array_new(FALSE, FALSE, sizeof(ProfBucket));
    PROF_FOR_EACH_BUCKET (each, series->buckets) {
        ProfBucket bucket = each.bucket;
        bucket.count -= first >= bucket.low && first <= bucket.high;
        if (bucket.count > 0)
            g_array_append_val(buckets, bucket);
    }
    if (buckets->len == 0)
        return;
    ProfFigures later = {
        .count = series->count - 1,
        .total = series->total - MIN(first, series->total),
        .min = MAX(series->min, g_array_index(buckets, ProfBucket, 0).low),
        .max = MIN(series->max, g_array_index(buckets, ProfBucket, buckets->len - 1).high),
        .rough_max = series->rough_max || first == series->max,
        .missing = PROF_MISSING_STDDEV};
    prof_abort_if_false(
        prof_figures_set_buckets(&later, (ProfBucket *)buckets->data, buckets->len) &&
        prof_figures_merge(sum, &later));
    prof_figures_clear(&later);
}

ProfFigures prof_later_calls_of(const ProfNode *node)
{
    ProfFigures sum = {0};
    uint64_t in_variants = 0;
    PROF_FOR_EACH_CHILD (variant, node)
        in_variants += variant->kind == PROF_KIND_VARIANT ? variant->figures->count : 0;
    if (node->kind != PROF_KIND_KERNEL || in_variants != node->figures->count)
        add_series(&sum, node->figures);
    else
        PROF_FOR_EACH_CHILD (variant, node)
            add_series(&sum, variant->figures);
    return sum;
}
