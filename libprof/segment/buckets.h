/* The histogram's grid. With precision p, a value is cut down to its top p + 1 bits: its row is
 * the number of bits dropped, and its column is what remains. A bucket's middle is then within
 * 2^-(p+1) of every value in it, and a coarse grid's buckets are unions of a fine grid's.
 *
 * A row's counters have 32 bits until one is full, when a copy with 64 takes its place. rows[row]
 * points to column 0, plus PROF_ROW_IS_NARROW. Rows past the first have no columns below 2^p, so
 * that is before their storage. */
#pragma once

#include "base/atomics.h"
#include "segment/layout.h"

#define PROF_HISTOGRAM_ROWS 64
#define PROF_PRECISION_ZONE 5 /* within 1.6 %; also for every metric but time */
#define PROF_PRECISION_FINE 8 /* within 0.2 %, for commands and spans */
#define PROF_ROW_IS_NARROW 1

static inline unsigned prof_bucket_precision(unsigned kind, ProfRef metric)
{
    return kind == PROF_KIND_ZONE || metric || prof_kind_is_tally(kind) ? PROF_PRECISION_ZONE
                                                                        : PROF_PRECISION_FINE;
}

static inline size_t prof_bucket_row(uint64_t value, unsigned precision)
{
    return (63 ^ (size_t)__builtin_clzll(value | UINT64_C(1) << precision)) - precision;
}

static inline uint32_t prof_bucket_first_column(unsigned row, unsigned precision)
{
    return row == 0 ? 0 : UINT32_C(1) << precision;
}

static inline uint32_t prof_bucket_end_column(unsigned precision)
{
    return UINT32_C(2) << precision;
}

/* The size of one counter. `row` is one of a node's `rows`. */
static inline uint32_t prof_bucket_size(ProfRef row)
{
    return row & PROF_ROW_IS_NARROW ? sizeof(uint32_t) : sizeof(uint64_t);
}

static inline uint64_t prof_bucket_offset(ProfRef row, uint64_t column)
{
    return (row & ~PROF_ROW_IS_NARROW) + column * prof_bucket_size(row);
}

static inline uint64_t prof_bucket_load(ProfRef row, const void *counter)
{
    return row & PROF_ROW_IS_NARROW ? prof_load(*(const uint32_t *)counter)
                                    : prof_load(*(const uint64_t *)counter);
}
