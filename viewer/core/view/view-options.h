/* What the user has asked the views to show of a run. */
#pragma once

#include "core/base/job.h"
#include "core/range/timed-snapshot.h"

typedef enum {
    PROF_RANGE_WHOLE,
    PROF_RANGE_LAST,
    PROF_RANGE_SINCE_MARK,
    PROF_RANGE_DRAGGED,
} ProfRangeKind;

/* Starts as zeroes. It owns what it points to. */
typedef struct {
    ProfRangeKind range;
    guint seconds;  /* for the last */
    ProfTake *mark; /* or NULL */
    ProfStretch dragged;
    ProfJob *summing; /* of the dragged range's events; each drag has a new one */

    char *metric; /* NULL is time */
    gboolean has_threads_apart, has_callers;
    ProfTake *baseline; /* or NULL */
} ProfLens;

/* Replaces what `to` held. */
void prof_lens_copy(ProfLens *to, const ProfLens *from);
void prof_lens_clear(ProfLens *lens);

/* A dragged range is made from events, which have only time and a command's wait. */
static inline gboolean prof_lens_metric_is_in_events(const ProfLens *lens)
{
    return !lens->metric || g_str_equal(lens->metric, PROF_METRIC_QUEUE_WAIT);
}
