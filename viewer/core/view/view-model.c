#include "core/view/view-model.h"

#include "core/base/out-of-memory.h"
#include "core/view/baseline.h"
#include "core/view/callers.h"
#include "snapshot/analysis/merge.h"
#include "snapshot/analysis/recursion.h"
#include "snapshot/analysis/variant-labels.h"

static const char *unit_of(const ProfMetricList *metrics, const char *metric)
{
    for (size_t i = 0; i < metrics->count; i++)
        if (g_str_equal(metrics->first_of_each[i]->name, metric))
            return metrics->first_of_each[i]->unit;
    return "";
}

static void compare_with(ProfViewModel *model, ProfViewModel *baseline)
{
    model->baseline = prof_view_model_ref(baseline);
    const ProfRun *run = model->whole->snapshot->runs, *old = baseline->whole->snapshot->runs;
    gboolean is_another_run = run && old && !g_str_equal(run->id, old->id);
    ProfDifference paths = prof_compare_trees(model->by_path, baseline->by_path, is_another_run);
    prof_compare_moved(model->by_path, &paths);
    model->compares_totals = is_another_run && model->shown == model->whole &&
                             !prof_snapshot_has_running_run(model->whole->snapshot) &&
                             !prof_snapshot_has_running_run(baseline->whole->snapshot);
    model->moved_paths = paths.moved;
    model->new_paths = paths.added;
    model->gone_paths = paths.gone;
    prof_compare_trees(model->by_name, baseline->by_name, is_another_run);
    if (model->by_caller)
        prof_compare_trees(model->by_caller, baseline->by_caller, is_another_run);
}

/* Before the tree by path is folded. */
static GPtrArray *list_findings(const ProfViewModel *model)
{
    ProfAnalyses of = {
        .snapshot = model->shown->snapshot, .tallies = model->tallies, .builds = &model->builds};
    if (!model->options.has_threads_apart) {
        of.by_path = model->of_time ? model->of_time : model->by_path;
        of.by_name = model->of_time ? NULL : model->by_name;
        of.lock_waits = &model->lock_waits;
        of.allocations = &model->allocations;
    }
    return prof_findings_list(of);
}

ProfViewModel *prof_view_model_new(ProfTimedSnapshot *whole, ProfTimedSnapshot *shown,
                                   const ProfViewOptions *options, ProfViewModel *baseline,
                                   const ProfViewPaths *paths)
{
    ProfViewModel *model = g_atomic_rc_box_new0(ProfViewModel);
    model->whole = prof_timed_snapshot_ref(whole);
    model->shown = prof_timed_snapshot_ref(shown);
    prof_view_options_copy(&model->options, options);
    model->by_path = prof_abort_if_null(options->has_threads_apart
                                            ? prof_merge_by_track(shown->snapshot, paths->by_path)
                                            : prof_merge_by_path(shown->snapshot, paths->by_path));
    model->tallies = prof_abort_if_null(prof_merge_tallies(shown->snapshot));
    prof_abort_if_false(prof_builds_collect(&model->builds, shown->snapshot));
    ProfCulpritFilter all = {.has_threads_apart = options->has_threads_apart};
    prof_abort_if_false(prof_culprits_of_locks(&model->lock_waits, shown->snapshot, all) &&
                        prof_culprits_of_allocations(&model->allocations, shown->snapshot, all));
    prof_abort_if_false(prof_metrics_list(&model->metrics, model->by_path));
    model->wall_times =
        prof_wall_times_list(model->by_path, model->tallies, &model->wall_times_left_out);
    const char *metric = model->options.metric;
    if (metric) {
        model->of_time = model->by_path;
        model->by_path = prof_abort_if_null(
            prof_metrics_project(model->of_time, metric, unit_of(&model->metrics, metric)));
    }
    model->by_name = prof_abort_if_null(prof_merge_by_name(model->by_path, paths->by_name));
    model->findings = list_findings(model);
    if (options->has_callers)
        model->by_caller = prof_callers_invert(model->by_path, model->by_name,
                                               options->expanded_callers, paths->by_caller);
    /* Last, since names and callers need the true paths. The folded tree keeps the other alive. */
    if (!options->keeps_recursion) {
        ProfTree *unfolded = model->by_path;
        model->by_path = prof_abort_if_null(prof_recursion_fold(unfolded));
        prof_tree_unref(unfolded);
    }
    prof_abort_if_false(prof_variants_label(model->by_path) && prof_variants_label(model->by_name));
    if (baseline)
        compare_with(model, baseline);
    PROF_FOR_EACH_CHILD (root, model->by_name->top)
        model->statistics_in_use |=
            prof_statistics_in_use(root, PROF_ALL_STATISTICS & ~model->statistics_in_use);
    return model;
}

ProfViewModel *prof_view_model_ref(ProfViewModel *model)
{
    return g_atomic_rc_box_acquire(model);
}

void prof_view_model_clear_bindings(ProfViewModel *model)
{
    g_clear_pointer(&model->bindings, g_array_unref);
    for (ProfLargest list = 0; list < PROF_LARGEST_COUNT; list++)
        g_clear_pointer(&model->largest[list], g_ptr_array_unref);
}

static void model_clear(gpointer data)
{
    ProfViewModel *model = data;
    prof_view_model_clear_bindings(model);
    g_array_unref(model->wall_times);
    g_ptr_array_unref(model->findings);
    g_clear_pointer(&model->baseline, prof_view_model_unref);
    prof_tree_unref(model->by_caller);
    prof_tree_unref(model->tallies);
    prof_culprits_clear(&model->lock_waits);
    prof_culprits_clear(&model->allocations);
    prof_builds_clear(&model->builds);
    prof_tree_unref(model->by_name);
    prof_tree_unref(model->by_path);
    prof_tree_unref(model->of_time);
    prof_metrics_clear(&model->metrics);
    prof_view_options_clear(&model->options);
    prof_timed_snapshot_unref(model->shown);
    prof_timed_snapshot_unref(model->whole);
}

void prof_view_model_unref(ProfViewModel *model)
{
    g_atomic_rc_box_release_full(model, model_clear);
}

static void unref_in_pool(gpointer model, gpointer unused G_GNUC_UNUSED)
{
    prof_view_model_unref(model);
}

void prof_view_model_unref_in_background(ProfViewModel *model)
{
    static GThreadPool *pool;
    if (g_once_init_enter(&pool))
        g_once_init_leave(&pool, g_thread_pool_new(unref_in_pool, NULL, 1, TRUE, NULL));
    g_thread_pool_push(pool, model, NULL);
}
