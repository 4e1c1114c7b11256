/* One snapshot of the runs being followed, with the arrangements that the views draw. It never
 * changes, so any thread may hold it. */
#pragma once

#include "snapshot/metrics.h"
#include "snapshot/snapshot.h"

#include <glib.h>

typedef struct ProfReading {
    ProfSnapshot *snapshot;
    ProfMetricList metrics;
    char *metric; /* what the two trees are of; NULL is time */
    ProfTree *by_path;
    ProfTree *by_name;
    gboolean has_ended;          /* every run, and any launched command, before it was taken */
    struct ProfReading *of_time; /* for another metric, what it borrows from */
} ProfReading;

/* It is of time. */
ProfReading *prof_reading_take(ProfSegmentView *const *views, guint count, gboolean has_ended);

/* The same moment by another metric; NULL is time. */
ProfReading *prof_reading_for_metric(ProfReading *reading, const char *metric);

ProfReading *prof_reading_ref(ProfReading *reading);
void prof_reading_unref(ProfReading *reading);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfReading, prof_reading_unref)
