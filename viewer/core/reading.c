#include "core/reading.h"

#include "core/source.h"
#include "snapshot/merge.h"
#include "snapshot/read-segment.h"

ProfReading *prof_reading_take(ProfSegmentView *const *views, guint count, gboolean has_ended)
{
    ProfReading *reading = g_atomic_rc_box_new0(ProfReading);
    ProfSnapshot *snapshot = prof_expect_memory(prof_snapshot_new());
    for (guint i = 0; i < count; i++)
        prof_expect_success(prof_snapshot_add_segment(snapshot, views[i]));
    reading->snapshot = snapshot;
    reading->by_path = prof_expect_memory(prof_merge_by_path(snapshot));
    reading->by_name = prof_expect_memory(prof_merge_by_name(reading->by_path));
    reading->has_ended = has_ended;
    return reading;
}

ProfReading *prof_reading_ref(ProfReading *reading)
{
    return g_atomic_rc_box_acquire(reading);
}

static void reading_clear(gpointer data)
{
    ProfReading *reading = data;
    prof_tree_free(reading->by_name);
    prof_tree_free(reading->by_path);
    prof_snapshot_free(reading->snapshot);
}

void prof_reading_unref(ProfReading *reading)
{
    g_atomic_rc_box_release_full(reading, reading_clear);
}
