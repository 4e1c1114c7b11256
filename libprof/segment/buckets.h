/* The histogram's grid. With precision p, a value is cut down to its top p + 1 bits: its row is
 * the number of bits dropped, and its column is what remains. A bucket's middle is then within
 * 2^-(p+1) of every value in it, and a coarse grid's buckets are unions of a fine grid's.
 *
 * The counter for (row, column) is the uint64_t at rows[row] + 8 * column. Rows past the first
 * have no columns below 2^p, so their reference points that far before their storage. */
#pragma once

#include "segment/layout.h"

#define PROF_HISTOGRAM_ROWS 64
#define PROF_PRECISION_ZONE 5 /* within 1.6 %; also for every metric but time */
#define PROF_PRECISION_FINE 8 /* within 0.2 %, for commands and spans */

static inline unsigned prof_bucket_precision(unsigned kind, ProfRef metric)
{
    return kind == PROF_KIND_ZONE || metric ? PROF_PRECISION_ZONE : PROF_PRECISION_FINE;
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
