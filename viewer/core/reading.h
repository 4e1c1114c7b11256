/* One snapshot of the runs being followed, with the arrangements that the views draw. It never
 * changes, so any thread may hold it. */
#pragma once

#include "snapshot/snapshot.h"

#include <glib.h>

typedef struct {
    ProfSnapshot *snapshot;
    ProfTree *by_path;
    ProfTree *by_name;
    gboolean has_ended; /* every run, and any launched command, before it was taken */
} ProfReading;

ProfReading *prof_reading_take(ProfSegmentView *const *views, guint count, gboolean has_ended);
ProfReading *prof_reading_ref(ProfReading *reading);
void prof_reading_unref(ProfReading *reading);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfReading, prof_reading_unref)
