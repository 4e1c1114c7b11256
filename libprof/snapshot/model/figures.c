#include "snapshot/model/figures.h"

#include <math.h>
#include <stdlib.h>

void prof_figures_clear(ProfFigures *figures)
{
    prof_bucket_list_unref(figures->buckets);
    free(figures->imported);
    *figures = (ProfFigures){0};
}

bool prof_figures_set_buckets(ProfFigures *figures, const ProfBucket *buckets, size_t length)
{
    prof_bucket_list_unref(figures->buckets);
    figures->buckets = prof_bucket_list_new(buckets, length);
    return figures->buckets || length == 0;
}

static bool merge_imported(ProfFigures *into, const ProfFigures *from)
{
    free(into->imported);
    into->imported = NULL;
    if (into->count > 0 || !from->imported)
        return true;
    if ((into->imported = malloc(sizeof *into->imported)))
        *into->imported = *from->imported;
    return into->imported != NULL;
}

static void set_first(ProfFigures *figures, bool is_known, uint64_t value, uint64_t at)
{
    figures->has_first = is_known;
    figures->first = is_known ? value : 0;
    figures->first_at = is_known ? at : 0;
}

static void merge_first(ProfFigures *into, const ProfFigures *from)
{
    if (into->count > 0 && (!into->first_at || !from->first_at)) {
        /* With no order, it is known only if either would give the same. */
        set_first(into, into->has_first && from->has_first && into->first == from->first,
                  into->first, 0);
        return;
    }
    /* Of two that began together, as nested calls do at a reset, the longer is the outer one. */
    if (into->count == 0 || from->first_at < into->first_at ||
        (from->first_at == into->first_at && from->first > into->first))
        set_first(into, from->has_first, from->first, from->first_at);
}

/* A device's memory has a peak even in a range with no allocation. */
static bool has_max(const ProfFigures *figures)
{
    return figures->count > 0 || (figures->max > 0 && figures->missing & PROF_MISSING_MIN);
}

bool prof_figures_merge(ProfFigures *into, const ProfFigures *from)
{
    if (from->count > 0) {
        if (!merge_imported(into, from))
            return false;
        merge_first(into, from);
        if (into->count == 0 || from->min < into->min) {
            into->min = from->min;
            into->rough_min = from->rough_min;
        }
    }
    if (has_max(from) && (!has_max(into) || from->max > into->max)) {
        into->max = from->max;
        into->max_at = from->max_at;
        into->rough_max = from->rough_max;
    }
    into->missing |= from->missing;
    into->is_instrumented |= from->is_instrumented;
    into->inexact |= from->inexact;
    into->inexact |= __builtin_add_overflow(into->count, from->count, &into->count);
    into->inexact |= __builtin_add_overflow(into->squares, from->squares, &into->squares);
    into->inexact |= __builtin_add_overflow(into->items, from->items, &into->items);
    into->inexact |= __builtin_add_overflow(into->self_shift, from->self_shift, &into->self_shift);
    into->inexact |= __builtin_add_overflow(into->earlier, from->earlier, &into->earlier);
    into->total += from->total;
    into->open += from->open;
    into->open_calls += from->open_calls;
    return into->missing & PROF_MISSING_BUCKETS
               ? prof_figures_set_buckets(into, NULL, 0)
               : prof_bucket_list_add(&into->buckets, from->buckets);
}

long double prof_figures_mean(const ProfFigures *figures)
{
    /* A total past 64 bits is rounded, which must not carry the mean out of range. */
    return fminl(fmaxl((long double)figures->total / figures->count, figures->min), figures->max);
}

long double prof_figures_trimmed_mean(const ProfFigures *figures)
{
    ProfU128 ends = (ProfU128)figures->min + figures->max;
    if (figures->count <= 2 || figures->total < ends)
        return prof_figures_mean(figures);
    return fminl((long double)(figures->total - ends) / (figures->count - 2), figures->max);
}

long double prof_figures_stddev(const ProfFigures *figures)
{
    /* The squares are centred on the mean's whole part, in integers, so that the subtraction loses
     * no precision. */
    ProfU128 whole = figures->total / figures->count, rest = figures->total % figures->count;
    ProfU128 about_whole = figures->squares - whole * (figures->total + rest);
    long double fraction = (long double)rest / figures->count;
    long double variance = (long double)about_whole / figures->count - fraction * fraction;

    /* Real data never exceeds this bound. It only limits figures that were copied in mid-update. */
    long double deviation = variance > 0 ? sqrtl(variance) : 0;
    long double bound = (long double)(figures->max - figures->min) / 2;
    return deviation < bound ? deviation : bound;
}

static uint64_t within_range(const ProfFigures *figures, uint64_t value)
{
    return value < figures->min ? figures->min : value > figures->max ? figures->max : value;
}

uint64_t prof_figures_at_rank(const ProfFigures *figures, uint64_t rank)
{
    if (!figures->buckets)
        return (uint64_t)prof_figures_mean(figures);
    if (rank <= 1)
        return figures->min;

    uint64_t seen = 0;
    PROF_FOR_EACH_BUCKET (each, figures->buckets) {
        const ProfBucket *bucket = &each.bucket;
        seen += bucket->count;
        if (seen > rank || (seen == rank && each.left > 0)) {
            uint64_t low = within_range(figures, bucket->low);
            return low + (within_range(figures, bucket->high) - low) / 2;
        }
    }
    return figures->max;
}

uint64_t prof_figures_percentile(const ProfFigures *figures, double percent)
{
    ProfU128 sum = prof_bucket_list_sum(figures->buckets);
    return prof_figures_at_rank(figures,
                                (uint64_t)((sum * (unsigned)lround(percent * 10) + 999) / 1000));
}

uint64_t prof_figures_p999(const ProfFigures *figures)
{
    uint64_t sum = (uint64_t)prof_bucket_list_sum(figures->buckets);
    return prof_figures_at_rank(figures, sum < 1000 ? sum : sum - sum / 1000 + 1);
}
