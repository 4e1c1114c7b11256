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
    prof_expect_memory(prof_metrics_gather(&reading->metrics, reading->by_path) ? reading : NULL);
    reading->has_ended = has_ended;
    return reading;
}

static const char *unit_of(const ProfMetricList *metrics, const char *metric)
{
    for (size_t i = 0; i < metrics->count; i++)
        if (g_str_equal(metrics->first_of_each[i]->name, metric))
            return metrics->first_of_each[i]->unit;
    return "";
}

ProfReading *prof_reading_for_metric(ProfReading *reading, const char *metric)
{
    ProfReading *of_time = reading->of_time ? reading->of_time : reading;
    if (g_strcmp0(reading->metric, metric) == 0 || !metric)
        return prof_reading_ref(metric ? reading : of_time);

    ProfReading *other = g_atomic_rc_box_dup(sizeof *of_time, of_time);
    other->of_time = prof_reading_ref(of_time);
    other->metric = g_strdup(metric);
    other->by_path = prof_expect_memory(
        prof_metrics_project(of_time->by_path, other->metric, unit_of(&other->metrics, metric)));
    other->by_name = prof_expect_memory(prof_merge_by_name(other->by_path));
    return other;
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
    g_free(reading->metric);
    if (reading->of_time) {
        prof_reading_unref(reading->of_time);
    } else {
        prof_metrics_clear(&reading->metrics);
        prof_snapshot_free(reading->snapshot);
    }
}

void prof_reading_unref(ProfReading *reading)
{
    g_atomic_rc_box_release_full(reading, reading_clear);
}
