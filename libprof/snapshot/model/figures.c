#include "snapshot/model/figures.h"

#include "base/atomics.h"

#include <math.h>
#include <stdlib.h>

/* Shared buckets follow their count of users, in one block. */
static void release_buckets(const ProfFigures *figures)
{
    if (!figures->bucket_users)
        free(figures->buckets);
    else if (__atomic_sub_fetch(figures->bucket_users, 1, __ATOMIC_ACQ_REL) == 0)
        free(figures->bucket_users);
}

static void replace_buckets(ProfFigures *figures, size_t *users, size_t count)
{
    release_buckets(figures);
    figures->bucket_users = users;
    figures->buckets = (ProfBucket *)(users + 1);
    figures->bucket_count = count;
}

void prof_figures_clear(ProfFigures *figures)
{
    release_buckets(figures);
    free(figures->imported);
    *figures = (ProfFigures){0};
}

static bool merge_buckets(ProfFigures *into, const ProfFigures *from)
{
    if (into->missing & PROF_MISSING_BUCKETS)
        into->bucket_count = 0;
    if (from->bucket_count == 0 || into->missing & PROF_MISSING_BUCKETS)
        return true;
    if (into->bucket_count == 0 && from->bucket_users) {
        prof_add(*from->bucket_users, 1);
        replace_buckets(into, from->bucket_users, from->bucket_count);
        return true;
    }
    size_t *users =
        malloc(sizeof *users + (into->bucket_count + from->bucket_count) * sizeof(ProfBucket));
    if (!users)
        return false;
    *users = 1;
    ProfBucket *merged = (ProfBucket *)(users + 1);

    size_t count = 0;
    for (size_t a = 0, b = 0; a < into->bucket_count || b < from->bucket_count;) {
        bool take_own = b == from->bucket_count ||
                        (a < into->bucket_count && into->buckets[a].low <= from->buckets[b].low);
        ProfBucket next = take_own ? into->buckets[a++] : from->buckets[b++];
        if (count == 0 || merged[count - 1].high < next.low) {
            merged[count++] = next;
            continue;
        }
        merged[count - 1].count += next.count;
        if (next.high > merged[count - 1].high)
            merged[count - 1].high = next.high;
    }
    replace_buckets(into, users, count);
    return true;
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

bool prof_figures_merge(ProfFigures *into, const ProfFigures *from)
{
    if (from->count > 0) {
        if (!merge_imported(into, from))
            return false;

        if (into->count == 0 || from->min < into->min) {
            into->min = from->min;
            into->rough_min = from->rough_min;
        }
        if (into->count == 0 || from->max > into->max) {
            into->max = from->max;
            into->max_at = from->max_at;
            into->rough_max = from->rough_max;
        }
    }
    into->missing |= from->missing;
    into->inexact |= from->inexact;
    into->inexact |= __builtin_add_overflow(into->count, from->count, &into->count);
    into->inexact |= __builtin_add_overflow(into->squares, from->squares, &into->squares);
    into->inexact |= __builtin_add_overflow(into->items, from->items, &into->items);
    into->inexact |= __builtin_add_overflow(into->self_shift, from->self_shift, &into->self_shift);
    into->total += from->total;
    into->open += from->open;
    into->earlier += from->earlier;
    into->open_calls += from->open_calls;
    return merge_buckets(into, from);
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
    /* The squares are taken about the mean's whole part, in integers, so nothing cancels. */
    ProfU128 whole = figures->total / figures->count, rest = figures->total % figures->count;
    ProfU128 about_whole = figures->squares - whole * (figures->total + rest);
    long double fraction = (long double)rest / figures->count;
    long double variance = (long double)about_whole / figures->count - fraction * fraction;

    /* The bound holds for any real data, and so only tames a torn record. */
    long double deviation = variance > 0 ? sqrtl(variance) : 0;
    long double bound = (long double)(figures->max - figures->min) / 2;
    return deviation < bound ? deviation : bound;
}

uint64_t prof_figures_histogram_sum(const ProfFigures *figures)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < figures->bucket_count; i++)
        sum += figures->buckets[i].count;
    return sum;
}

static uint64_t within_range(const ProfFigures *figures, uint64_t value)
{
    return value < figures->min ? figures->min : value > figures->max ? figures->max : value;
}

uint64_t prof_figures_at_rank(const ProfFigures *figures, uint64_t rank)
{
    if (figures->bucket_count == 0)
        return (uint64_t)prof_figures_mean(figures);
    if (rank <= 1)
        return figures->min;

    uint64_t seen = 0;
    for (size_t i = 0; i < figures->bucket_count; i++) {
        const ProfBucket *bucket = &figures->buckets[i];
        seen += bucket->count;
        if (seen > rank || (seen == rank && i + 1 < figures->bucket_count)) {
            uint64_t low = within_range(figures, bucket->low);
            return low + (within_range(figures, bucket->high) - low) / 2;
        }
    }
    return figures->max;
}

uint64_t prof_figures_percentile(const ProfFigures *figures, unsigned percent)
{
    ProfU128 sum = prof_figures_histogram_sum(figures);
    return prof_figures_at_rank(figures, (uint64_t)((sum * percent + 99) / 100));
}
