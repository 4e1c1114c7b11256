#include "core/view/view-model.h"

#include "core/base/out-of-memory.h"
#include "core/view/baseline.h"
#include "core/view/callers.h"
#include "snapshot/analysis/merge.h"

static const char *unit_of(const ProfMetricList *metrics, const char *metric)
{
    for (size_t i = 0; i < metrics->count; i++)
        if (g_str_equal(metrics->first_of_each[i]->name, metric))
            return metrics->first_of_each[i]->unit;
    return "";
}

static void compare_with(ProfReading *reading, ProfReading *baseline)
{
    reading->baseline = prof_reading_ref(baseline);
    const ProfRun *run = reading->whole->snapshot->runs, *old = baseline->whole->snapshot->runs;
    gboolean is_another_run = run && old && !g_str_equal(run->id, old->id);
    ProfDifference paths = prof_compare_trees(reading->by_path, baseline->by_path, is_another_run);
    reading->new_paths = paths.added;
    reading->gone_paths = paths.gone;
    prof_compare_trees(reading->by_name, baseline->by_name, is_another_run);
    if (reading->by_caller)
        prof_compare_trees(reading->by_caller, baseline->by_caller, is_another_run);
}

ProfReading *prof_reading_new(ProfTake *whole, ProfTake *shown, const ProfLens *lens,
                              ProfReading *baseline)
{
    ProfReading *reading = g_atomic_rc_box_new0(ProfReading);
    reading->whole = prof_take_ref(whole);
    reading->shown = prof_take_ref(shown);
    prof_lens_copy(&reading->lens, lens);
    reading->by_path =
        prof_expect_memory(lens->has_threads_apart ? prof_merge_by_track(shown->snapshot)
                                                   : prof_merge_by_path(shown->snapshot));
    prof_expect_true(prof_metrics_gather(&reading->metrics, reading->by_path));
    const char *metric = reading->lens.metric;
    if (metric) {
        reading->of_time = reading->by_path;
        reading->by_path = prof_expect_memory(
            prof_metrics_project(reading->of_time, metric, unit_of(&reading->metrics, metric)));
    }
    reading->by_name = prof_expect_memory(prof_merge_by_name(reading->by_path));
    if (lens->has_callers)
        reading->by_caller = prof_callers_invert(reading->by_path);
    if (baseline)
        compare_with(reading, baseline);
    return reading;
}

ProfReading *prof_reading_ref(ProfReading *reading)
{
    return g_atomic_rc_box_acquire(reading);
}

static void reading_clear(gpointer data)
{
    ProfReading *reading = data;
    g_clear_pointer(&reading->bindings, g_array_unref);
    g_clear_pointer(&reading->baseline, prof_reading_unref);
    prof_tree_free(reading->by_caller);
    prof_tree_free(reading->by_name);
    prof_tree_free(reading->by_path);
    prof_tree_free(reading->of_time);
    prof_metrics_clear(&reading->metrics);
    prof_lens_clear(&reading->lens);
    prof_take_unref(reading->shown);
    prof_take_unref(reading->whole);
}

void prof_reading_unref(ProfReading *reading)
{
    g_atomic_rc_box_release_full(reading, reading_clear);
}

static void unref_in_pool(gpointer reading, gpointer unused G_GNUC_UNUSED)
{
    prof_reading_unref(reading);
}

void prof_reading_drop(ProfReading *reading)
{
    static GThreadPool *pool;
    if (g_once_init_enter(&pool))
        g_once_init_leave(&pool, g_thread_pool_new(unref_in_pool, NULL, 1, TRUE, NULL));
    g_thread_pool_push(pool, reading, NULL);
}
