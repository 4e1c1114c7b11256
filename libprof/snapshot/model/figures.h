/* The figures of one series, and the statistics that follow from them. Times are in ns. */
#pragma once

#include "segment/layout.h"

typedef struct {
    uint64_t low, high; /* both included */
    uint64_t count;
} ProfBucket;

/* On the grid of buckets.h. */
static inline ProfBucket prof_bucket_at(size_t row, uint64_t column, uint64_t count)
{
    return (ProfBucket){column << row, ((column + 1) << row) - 1, count};
}

/* What a file's columns left out. A min or max that is lacking is only a bound or a guess. */
enum {
    PROF_MISSING_MIN = 1,
    PROF_MISSING_MAX = 2,
    PROF_MISSING_STDDEV = 4,
    PROF_MISSING_BUCKETS = 8,
    PROF_MISSING_ANY = 15,
};

/* A file's cells that the rest of their row does not give back. NaN where it does. */
typedef struct {
    double mean, stddev, trimmed_mean, p50, p90, p99;
} ProfImportedStats;

typedef struct {
    uint64_t count; /* finished calls, which are all that the statistics cover */
    uint64_t min, max;
    uint64_t max_at; /* when the longest call began, from the start of its run */
    ProfU128 total, squares;
    ProfU128 open;    /* the time so far of calls that are still running */
    ProfU128 earlier; /* in a range, the part of `total` and `open` that was spent before it */
    uint64_t items;   /* of open calls too */
    uint32_t open_calls;
    bool inexact;
    bool rough_min, rough_max; /* in a range, these may be only bounds */

    /* These three are for what was read from a CSV file. */
    uint8_t missing;
    int64_t self_shift;          /* its `self`, less what the rows that are left would make it */
    ProfImportedStats *imported; /* or NULL; it lasts until other calls are merged in */

    /* Ascending, none empty. In a live snapshot they can hold a few calls more than `count`. */
    ProfBucket *buckets;
    size_t bucket_count;

    /* NULL, or how many figures share the buckets. Most of a large tree is its histograms, and most
     * of a merged tree's are unchanged. */
    size_t *bucket_users;
} ProfFigures;

void prof_figures_clear(ProfFigures *figures);

static inline bool prof_figures_are_exact(const ProfFigures *figures)
{
    return !figures->inexact && !figures->rough_min && !figures->rough_max;
}

/* Buckets that overlap become one. False if memory ran out. */
bool prof_figures_merge(ProfFigures *into, const ProfFigures *from);

/* The rest need count > 0. */
long double prof_figures_mean(const ProfFigures *figures);
long double prof_figures_trimmed_mean(const ProfFigures *figures);
long double prof_figures_stddev(const ProfFigures *figures);

uint64_t prof_figures_histogram_sum(const ProfFigures *figures);

/* The duration of the rank-th shortest call in the histogram, counted from 1. */
uint64_t prof_figures_at_rank(const ProfFigures *figures, uint64_t rank);

/* Nearest-rank, inside [min, max]. */
uint64_t prof_figures_percentile(const ProfFigures *figures, unsigned percent);
