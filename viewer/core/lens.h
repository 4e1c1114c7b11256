/* What the user has asked the views to show of a run. */
#pragma once

#include "core/job.h"
#include "core/take.h"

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
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProfLens, prof_lens_clear)
