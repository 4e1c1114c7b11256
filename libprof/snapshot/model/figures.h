/* The figures of one series (the calls on one path, measured by one metric), and the statistics
 * that follow from them. Times are in ns. */
#pragma once

#include "segment/layout.h"
#include "snapshot/model/bucket-list.h"

/* What the columns of a CSV file left out. A missing min or max is only a bound or a guess. */
enum {
    PROF_MISSING_MIN = 1,
    PROF_MISSING_MAX = 2,
    PROF_MISSING_STDDEV = 4,
    PROF_MISSING_BUCKETS = 8,
    PROF_MISSING_ANY = 15,
};

/* Statistics as a CSV file gave them. Each is NaN if the other figures reproduce it. */
typedef struct {
    double mean, stddev, trimmed_mean, p50, p90, p99, p999;
} ProfImportedStats;

typedef struct {
    ProfU128 total, squares;
    ProfU128 open;  /* the time so far of calls that are still running */
    uint64_t count; /* finished calls, which are all that the statistics cover */
    uint64_t min, max;
    uint64_t max_at;   /* when the longest call began (a span: ended), from its run's start */
    uint64_t first;    /* if `has_first`: the finished call that began earliest */
    uint64_t first_at; /* when that was, in ns since 1970; 0 if it is unknown */
    uint64_t earlier;  /* in a time range: the part of `total` and `open` spent before the range */
    uint64_t items;    /* from prof_items(), in open calls too */
    ProfBucketList *buckets; /* in a live snapshot they can hold a few calls more than `count` */
    uint32_t open_calls;
    bool inexact;
    bool rough_min : 1, rough_max : 1; /* in a time range: `min` or `max` is only a bound */
    bool has_first : 1;                /* older files, and most time ranges, do not know it */
    bool is_instrumented;              /* the calls are of a function that libprof-auto times */

    uint8_t missing; /* PROF_MISSING_ flags */

    /* Corrects self time where children did not all run inside their parent: after
     * PROF_SCOPE_UNDER, or in a CSV file that has lost rows. See self-time.h. */
    int64_t self_shift;
    ProfImportedStats *imported; /* (nullable) from a CSV file; dropped when calls are merged in */
} ProfFigures;

void prof_figures_clear(ProfFigures *figures);

static inline bool prof_figures_are_exact(const ProfFigures *figures)
{
    return !figures->inexact && !figures->rough_min && !figures->rough_max;
}

/* These two return false if memory ran out. */
bool prof_figures_set_buckets(ProfFigures *figures, const ProfBucket *buckets, size_t length);
bool prof_figures_merge(ProfFigures *into, const ProfFigures *from);

/* The functions below need count > 0. */
long double prof_figures_mean(const ProfFigures *figures);
long double prof_figures_trimmed_mean(const ProfFigures *figures);
long double prof_figures_stddev(const ProfFigures *figures);

/* The duration of the rank-th shortest call in the histogram, counted from 1. */
uint64_t prof_figures_at_rank(const ProfFigures *figures, uint64_t rank);

/* A percentile by the nearest-rank method, kept within [min, max]. `percent` counts to a tenth. */
uint64_t prof_figures_percentile(const ProfFigures *figures, double percent);

/* The shortest of the slowest thousandth of the calls, or the longest call if there are under
 * 2,000. That is one place above the nearest rank, which just misses a spike in every thousandth
 * call. */
uint64_t prof_figures_p999(const ProfFigures *figures);
