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
    guint seconds;           /* for PROF_RANGE_LAST */
    ProfTimedSnapshot *mark; /* (nullable) for PROF_RANGE_SINCE_MARK */
    ProfInterval dragged;
    ProfJob *summing; /* (nullable) sums the dragged range's events; new for each drag */

    char *metric; /* NULL is time */
    gboolean has_threads_apart, has_callers, keeps_recursion;
    ProfTree *expanded_callers;  /* (nullable) as prof_callers_invert() takes it */
    ProfTimedSnapshot *baseline; /* (nullable) */
} ProfViewOptions;

/* Replaces what `to` held. */
void prof_view_options_copy(ProfViewOptions *to, const ProfViewOptions *from);
void prof_view_options_clear(ProfViewOptions *options);

/* A dragged range is made from events, which have only time, and a command's wait and bytes. */
static inline gboolean prof_view_options_metric_is_in_events(const ProfViewOptions *options)
{
    return !options->metric || g_str_equal(options->metric, PROF_METRIC_QUEUE_WAIT) ||
           g_str_equal(options->metric, PROF_METRIC_BYTES);
}
