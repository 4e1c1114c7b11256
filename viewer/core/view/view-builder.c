#include "core/view/view-builder.h"

#include "core/range/sum-events.h"

struct ProfViewBuilder {
    ProfHistory *history;
    ProfViewNodes *view_nodes;
    ProfViewOptions options; /* what the fields below were made for; each is NULL until needed */
    ProfCheckpoint *mark;
    ProfTimedSnapshot *dragged;
    ProfViewModel *baseline;
};

ProfViewBuilder *prof_view_builder_new(ProfHistory *history, ProfViewNodes *view_nodes)
{
    return g_memdup2(&(ProfViewBuilder){.history = history, .view_nodes = view_nodes},
                     sizeof(ProfViewBuilder));
}

static void change_options(ProfViewBuilder *self, const ProfViewOptions *options)
{
    const ProfViewOptions *old = &self->options;
    if (options->mark != old->mark)
        g_clear_pointer(&self->mark, prof_checkpoint_unref);
    if (options->summing != old->summing)
        g_clear_pointer(&self->dragged, prof_timed_snapshot_unref);
    if (options->baseline != old->baseline || g_strcmp0(options->metric, old->metric) != 0 ||
        options->has_threads_apart != old->has_threads_apart ||
        options->keeps_recursion != old->keeps_recursion ||
        options->has_callers != old->has_callers ||
        options->expanded_callers != old->expanded_callers)
        g_clear_pointer(&self->baseline, prof_view_model_unref);
    prof_view_options_copy(&self->options, options);
}

void prof_view_builder_free(ProfViewBuilder *builder)
{
    change_options(builder, &(ProfViewOptions){0});
    g_free(builder);
}

static ProfTimedSnapshot *sum_events(ProfViewBuilder *self, const ProfTimedSnapshot *whole)
{
    const ProfViewOptions *options = &self->options;
    /* The paths come from the snapshot, which has none from before its last reset. */
    ProfInterval interval = {MAX(options->dragged.from, whole->covers.from),
                             MIN(options->dragged.to, prof_history_get_extent(self->history).to)};
    interval.to = MAX(interval.to, interval.from);
    uint64_t missing;
    ProfSnapshot *snapshot =
        prof_sum_events(whole->snapshot, self->history, interval, options->summing, &missing);
    if (!snapshot)
        return NULL;
    ProfTimedSnapshot *timed = prof_timed_snapshot_new(snapshot, interval);
    timed->missing_events = missing;
    prof_job_finish(options->summing);
    return timed;
}

static ProfTimedSnapshot *select_range(ProfViewBuilder *self, ProfTimedSnapshot *whole)
{
    const ProfViewOptions *options = &self->options;
    switch (options->range) {
    case PROF_RANGE_LAST:
        return prof_timed_snapshot_since(whole,
                                         prof_timed_snapshot_look_back(whole, options->seconds));
    case PROF_RANGE_SINCE_MARK:
        if (!self->mark)
            self->mark = prof_checkpoint_new(options->mark->snapshot, options->mark->covers.to);
        return prof_timed_snapshot_since(whole, self->mark);
    case PROF_RANGE_DRAGGED:
        if (!self->dragged)
            self->dragged = sum_events(self, whole);
        return self->dragged ? prof_timed_snapshot_ref(self->dragged) : NULL;
    default:
        return prof_timed_snapshot_ref(whole);
    }
}

ProfViewModel *prof_view_builder_build(ProfViewBuilder *builder, ProfTimedSnapshot *timed,
                                       const ProfViewOptions *options)
{
    change_options(builder, options);
    g_autoptr(ProfTimedSnapshot) shown = select_range(builder, timed);
    if (!shown)
        return NULL;
    if (options->baseline && !builder->baseline)
        builder->baseline = prof_view_model_new(options->baseline, options->baseline, options, NULL,
                                                &(ProfViewPaths){0});
    ProfViewModel *model =
        prof_view_model_new(timed, shown, options, builder->baseline, &builder->view_nodes->paths);
    prof_view_nodes_bind(builder->view_nodes, model);
    return model;
}
