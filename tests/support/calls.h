/* Single calls, made up or found. */
#pragma once

#include "core/history/calls.h"
#include "segment/buckets.h"

static inline void add_call(ProfFigures *figures, uint64_t ns, unsigned precision)
{
    size_t row = prof_bucket_row(ns, precision);
    ProfBucket bucket = prof_bucket_at(row, ns >> row, 1);
    ProfFigures call = {.count = 1,
                        .min = ns,
                        .max = ns,
                        .total = ns,
                        .squares = (ProfU128)ns * ns,
                        .buckets = prof_bucket_list_new(&bucket, 1)};
    g_assert_true(prof_figures_merge(figures, &call));
    prof_figures_clear(&call);
}

static inline gboolean is_same_call(const ProfCall *call, const ProfCall *other)
{
    return call->series == other->series && call->begin == other->begin && call->end == other->end;
}
