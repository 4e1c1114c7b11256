#include "core/reading.h"

#include "core/source.h"
#include "snapshot/merge.h"
#include "snapshot/read-segment.h"

ProfReading *prof_reading_take(ProfSegmentView *view)
{
    ProfReading *reading = g_atomic_rc_box_new0(ProfReading);
    ProfSnapshot *snapshot = prof_expect_memory(prof_snapshot_new());
    prof_expect_success(prof_snapshot_add_segment(snapshot, view));
    reading->snapshot = snapshot;
    reading->by_path = prof_expect_memory(prof_merge_by_path(snapshot));
    reading->by_name = prof_expect_memory(prof_merge_by_name(reading->by_path));
    reading->has_ended = snapshot->runs->state != PROF_RUN_RUNNING;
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
