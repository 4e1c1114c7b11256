/* One snapshot of the runs being followed, as a lens shows it: the trees that the views draw.
 * Once it has been handed on it never changes, so any thread may hold it. */
#pragma once

#include "core/view/view-options.h"
#include "snapshot/analysis/metrics.h"

typedef struct ProfReading {
    ProfTake *whole;
    ProfTake *shown; /* the part of it that is in the range */
    ProfLens lens;

    ProfMetricList metrics;
    ProfTree *by_path, *by_name;
    ProfTree *by_caller; /* NULL unless the lens asks for it */
    ProfTree *of_time;   /* under another metric, what `metrics` borrows from */

    struct ProfReading *baseline; /* what the nodes' `baseline` point into, or NULL */
    guint new_paths, gone_paths;  /* against it */

    /* From prof_items_bind(). */
    GArray *bindings;
    struct ProfItem *hottest;
    uint32_t useful_columns; /* a bit for each ProfColumn */
} ProfReading;

/* `baseline` is a reading of the lens's baseline by the same metric, or NULL. */
ProfReading *prof_reading_new(ProfTake *whole, ProfTake *shown, const ProfLens *lens,
                              ProfReading *baseline);

/* Whether anything has been recorded, in the range or not. `reading` may be NULL. */
static inline gboolean prof_reading_has_data(const ProfReading *reading)
{
    return reading && reading->whole->snapshot->tracks->node_count > 0;
}

ProfReading *prof_reading_ref(ProfReading *reading);
void prof_reading_unref(ProfReading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfReading, prof_reading_unref)

/* Unrefs it on another thread, since freeing a large one would hold up the window. */
void prof_reading_drop(ProfReading *reading);
