#include "core/base/call-sum.h"

#include "core/base/out-of-memory.h"
#include "segment/buckets.h"

#define COLUMNS (2U << PROF_PRECISION_FINE)
#define PLACES ((size_t)PROF_HISTOGRAM_ROWS * COLUMNS)
#define MAX_PENDING 2048

void prof_call_sum_clear(ProfCallSum *sum)
{
    prof_figures_clear(&sum->figures);
    g_free(sum->places);
    *sum = (ProfCallSum){0};
}

void prof_call_sum_add(ProfCallSum *sum, uint64_t amount, unsigned precision, int64_t at)
{
    ProfFigures *figures = &sum->figures;
    figures->min = figures->count++ == 0 ? amount : MIN(figures->min, amount);
    if (amount >= figures->max) {
        figures->max = amount;
        figures->max_at = (uint64_t)MAX(at, 0);
    }
    figures->total += amount;
    figures->squares += (ProfU128)amount * amount;
    size_t row = prof_bucket_row(amount, precision);
    if (sum->place_count == sum->room)
        sum->places = g_renew(guint16, sum->places, sum->room = MAX(4 * sum->room, 8));
    sum->places[sum->place_count++] = (guint16)(row * COLUMNS + (amount >> row));
    if (sum->place_count == MAX_PENDING)
        prof_call_sum_get(sum);
}

static int compare_buckets(gconstpointer a, gconstpointer b)
{
    uint64_t first = ((const ProfBucket *)a)->low, second = ((const ProfBucket *)b)->low;
    return (first > second) - (first < second);
}

ProfFigures *prof_call_sum_get(ProfCallSum *sum)
{
    static GPrivate own_counts = G_PRIVATE_INIT(g_free); /* zeroes between uses */
    if (sum->place_count == 0)
        return &sum->figures;
    guint16 *counts = g_private_get(&own_counts);
    if (!counts)
        g_private_set(&own_counts, counts = g_new0(guint16, PLACES));
    g_autoptr(GArray) buckets = g_array_new(FALSE, FALSE, sizeof(ProfBucket));
    for (guint i = 0; i < sum->place_count; i++)
        counts[sum->places[i]]++;
    for (guint i = 0; i < sum->place_count; i++) {
        guint place = sum->places[i];
        ProfBucket bucket = prof_bucket_at(place / COLUMNS, place % COLUMNS, counts[place]);
        if (bucket.count > 0)
            g_array_append_val(buckets, bucket);
        counts[place] = 0;
    }
    sum->place_count = 0;
    g_array_sort(buckets, compare_buckets);
    ProfBucketList *list =
        prof_abort_if_null(prof_bucket_list_new((ProfBucket *)buckets->data, buckets->len));
    prof_abort_if_false(prof_bucket_list_add(&sum->figures.buckets, list));
    prof_bucket_list_unref(list);
    return &sum->figures;
}
