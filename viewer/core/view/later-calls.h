/* A row's figures without its first call, which often pays for a warm-up. */
#pragma once

#include "snapshot/model/tree.h"

/* A kernel loses the first call of each variant. A series keeps its first call if that is its only
 * one, or is not known. The result needs prof_figures_clear(). */
ProfFigures prof_later_calls_of(const ProfNode *node);

/* Whether a series with no variants loses its first call there. */
static inline bool prof_later_calls_differ(const ProfFigures *series)
{
    return series->has_first && series->count > 1 && series->buckets;
}
