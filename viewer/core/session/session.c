#include "core/session/session.h"

#include "core/session/view-worker.h"
#include "core/source/attached-source.h"
#include "core/source/launched-source.h"
#include "core/view/callers.h"

#include <glib/gi18n.h>

struct _ProfSession {
    GObject parent_instance;
    ProfSource *source;
    ProfViewWorker *worker;
    ProfViewModel *model;
    ProfRunState state;
    ProfViewNodes *view_nodes;
    ProfViewOptions options;
    char *baseline_title;
    ProfSearch search;
    ProfCall *call;
    ProfJob *job;
    ProfViewNode *selection;
    ProfViewNode *chosen; /* by the user; a reset or another metric can take it away for a while */
    gboolean selection_is_settled;
    gboolean paused;
    gboolean is_lost;
};

G_DEFINE_FINAL_TYPE(ProfSession, prof_session, G_TYPE_OBJECT)

typedef enum {
    UPDATED,
    HISTORY_GREW,
    SELECTION_CHANGED,
    SEARCH_CHANGED,
    CALL_CHANGED,
    CALL_SHOWN,
    JOB_STARTED,
    SIGNAL_COUNT,
} Signal;

static guint signals[SIGNAL_COUNT], failed_signal;

static void emit(ProfSession *self, Signal which)
{
    g_signal_emit(self, signals[which], 0);
}

/* Returns whether the selection changed. A launched command is seen from its start, before the
 * zones that matter have run. So its selection moves on to whatever becomes clearly hotter, until
 * the user chooses. */
static gboolean choose_selection(ProfSession *self)
{
    if (self->chosen && self->chosen->node) {
        gboolean is_back = self->selection != self->chosen;
        self->selection = self->chosen;
        return is_back;
    }
    const ProfNode *current = self->selection ? self->selection->node : NULL;
    if (current && self->selection_is_settled)
        return FALSE;
    ProfViewNode *hottest = self->model->hottest;
    gboolean is_launched = PROF_IS_LAUNCHED_SOURCE(self->source);
    self->selection_is_settled = !is_launched && hottest && hottest->node->figures->count > 1;
    gboolean moves = !current || self->selection_is_settled ||
                     (is_launched && hottest && prof_node_is_hotter(hottest->node, current, 2));
    if (!moves || hottest == self->selection)
        return FALSE;
    self->selection = hottest;
    return TRUE;
}

static void on_update(const ProfUpdate *update, gpointer data)
{
    g_autoptr(ProfSession) self = g_object_ref(data);
    if (update->error) {
        g_signal_emit(self, failed_signal, 0, update->error);
        return;
    }
    gboolean selected = FALSE;
    gboolean has_changed =
        update->model || update->state != self->state || update->is_lost != self->is_lost;
    self->state = update->state;
    self->is_lost = update->is_lost;
    if (update->model) {
        g_clear_pointer(&self->model, prof_view_model_unref_in_background);
        self->model = prof_view_model_ref(update->model);
        prof_view_nodes_update(self->view_nodes, self->model);
        selected = choose_selection(self);
    }
    if (has_changed)
        emit(self, UPDATED);
    if (selected)
        emit(self, SELECTION_CHANGED);
}

static void prof_session_finalize(GObject *object)
{
    ProfSession *self = PROF_SESSION(object);
    if (self->options.summing)
        g_cancellable_cancel(prof_job_get_cancellable(self->options.summing));
    prof_view_worker_free(self->worker);
    g_clear_pointer(&self->model, prof_view_model_unref_in_background);
    g_clear_pointer(&self->job, prof_job_unref);
    prof_view_nodes_free(self->view_nodes);
    g_object_unref(self->source);
    prof_view_options_clear(&self->options);
    g_free(self->baseline_title);
    g_free(self->search.key);
    g_free(self->call);
    G_OBJECT_CLASS(prof_session_parent_class)->finalize(object);
}

static void prof_session_class_init(ProfSessionClass *class)
{
    static const char *const names[SIGNAL_COUNT] = {
        [UPDATED] = "updated",
        [HISTORY_GREW] = "history-grew",
        [SELECTION_CHANGED] = "selection-changed",
        [SEARCH_CHANGED] = "search-changed",
        [CALL_CHANGED] = "call-changed",
        [CALL_SHOWN] = "call-shown",
        [JOB_STARTED] = "job-started",
    };
    G_OBJECT_CLASS(class)->finalize = prof_session_finalize;
    for (Signal each = 0; each < SIGNAL_COUNT; each++)
        signals[each] = g_signal_new(names[each], PROF_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL,
                                     NULL, NULL, G_TYPE_NONE, 0);
    failed_signal = g_signal_new("failed", PROF_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_ERROR);
}

static void prof_session_init(ProfSession *self)
{
    self->view_nodes = prof_view_nodes_new();
}

static void on_events(ProfSession *self)
{
    emit(self, HISTORY_GREW);
}

static void on_source_changed(ProfSession *self)
{
    emit(self, UPDATED);
}

ProfSession *prof_session_new(ProfSource *source)
{
    ProfSession *self = g_object_new(PROF_TYPE_SESSION, NULL);
    self->source = source;
    self->worker = prof_view_worker_new(source, self->view_nodes, on_update, self);
    g_signal_connect_object(source, "events", G_CALLBACK(on_events), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(source, "changed", G_CALLBACK(on_source_changed), self,
                            G_CONNECT_SWAPPED);
    if (prof_source_get_job(source))
        prof_session_start_job(self, prof_source_get_job(source));
    return self;
}

ProfSession *prof_session_attach(const char *segment_path, GError **error)
{
    ProfSource *source = prof_attached_source_new(segment_path, error);
    return source ? prof_session_new(source) : NULL;
}

static ProfSourceState state_of(ProfSession *self)
{
    return (ProfSourceState){self->model ? self->model->whole : NULL, self->state, self->is_lost};
}

gboolean prof_session_is_saved(ProfSession *self)
{
    return PROF_SOURCE_GET_CLASS(self->source)->is_saved;
}

gboolean prof_session_may_restart(ProfSession *self)
{
    return PROF_SOURCE_GET_CLASS(self->source)->may_restart;
}

gboolean prof_session_has_timeline(ProfSession *self)
{
    return prof_source_has_timeline(self->source, state_of(self));
}

ProfLeavingCost prof_session_get_leaving_cost(ProfSession *self)
{
    return prof_source_get_leaving_cost(self->source, state_of(self));
}

const char *prof_session_get_name(ProfSession *self)
{
    return prof_source_get_name(self->source, state_of(self));
}

ProfSourceStatus prof_session_describe(ProfSession *self)
{
    return prof_source_describe(self->source, state_of(self));
}

char *prof_session_dup_notice(ProfSession *self)
{
    return prof_source_dup_notice(self->source, state_of(self));
}

void prof_session_announce(ProfSession *self)
{
    emit(self, JOB_STARTED);
    emit(self, UPDATED);
    emit(self, SELECTION_CHANGED);
}

ProfViewModel *prof_session_get_model(ProfSession *self)
{
    return self->model;
}

ProfChild *prof_session_get_child(ProfSession *self)
{
    return PROF_IS_LAUNCHED_SOURCE(self->source)
               ? prof_launched_source_get_child(PROF_LAUNCHED_SOURCE(self->source))
               : NULL;
}

gboolean prof_session_can_sample(ProfSession *self)
{
    return PROF_IS_ATTACHED_SOURCE(self->source) && self->model &&
           self->state == PROF_RUN_RUNNING &&
           self->model->whole->snapshot->runs->sample_source == PROF_SAMPLED_NEVER &&
           !prof_attached_source_is_sampling(PROF_ATTACHED_SOURCE(self->source));
}

gboolean prof_session_sample(ProfSession *self, GError **error)
{
    gboolean has_started = prof_attached_source_sample(
        PROF_ATTACHED_SOURCE(self->source), self->model->whole->snapshot->runs->pid, error);
    if (has_started)
        prof_session_set_mark(self);
    return has_started;
}

ProfRunState prof_session_get_state(ProfSession *self)
{
    return self->state;
}

gboolean prof_session_has_lost_its_run(ProfSession *self)
{
    return self->is_lost;
}

ProfViewNodes *prof_session_get_view_nodes(ProfSession *self)
{
    return self->view_nodes;
}

ProfHistory *prof_session_get_history(ProfSession *self)
{
    return prof_source_get_history(self->source);
}

ProfInterval prof_session_get_interval(ProfSession *self)
{
    const ProfViewModel *model = self->model;
    ProfInterval interval = model->shown->covers;
    if (model->options.range != PROF_RANGE_DRAGGED)
        interval.to = PROF_ALL_TIME.to;
    if (model->shown == model->whole && interval.from <= 0)
        interval.from = PROF_ALL_TIME.from;
    return interval;
}

ProfViewNode *prof_session_get_selection(ProfSession *self)
{
    return self->selection;
}

void prof_session_select(ProfSession *self, ProfViewNode *view_node)
{
    self->selection_is_settled = TRUE;
    self->chosen = view_node;
    if (view_node != self->selection) {
        self->selection = view_node;
        emit(self, SELECTION_CHANGED);
    }
}

const ProfCall *prof_session_get_call(ProfSession *self)
{
    return self->call;
}

static void set_call(ProfSession *self, const ProfCall *call)
{
    g_autofree ProfCall *old G_GNUC_UNUSED = self->call;
    self->call = g_memdup2(call, sizeof *call);
    emit(self, CALL_CHANGED);
}

void prof_session_pick_call(ProfSession *self, const ProfCall *call)
{
    ProfViewNode *view_node =
        call ? prof_view_nodes_find_origin(self->view_nodes, call->origin) : NULL;
    set_call(self, call);
    if (view_node)
        prof_session_select(self, view_node);
}

void prof_session_show_call(ProfSession *self, const ProfCall *call)
{
    prof_session_select(self, self->selection);
    set_call(self, call);
    emit(self, CALL_SHOWN);
}

const ProfSearch *prof_session_get_search(ProfSession *self)
{
    return &self->search;
}

void prof_session_set_search(ProfSession *self, const char *text)
{
    if (prof_search_set(&self->search, text))
        emit(self, SEARCH_CHANGED);
}

const ProfViewOptions *prof_session_get_options(ProfSession *self)
{
    return &self->options;
}

void prof_session_set_options(ProfSession *self, const ProfViewOptions *options)
{
    ProfViewOptions wanted = *options;
    if (wanted.range != PROF_RANGE_DRAGGED)
        wanted.summing = NULL;
    if (self->options.summing && self->options.summing != wanted.summing)
        g_cancellable_cancel(prof_job_get_cancellable(self->options.summing));
    prof_view_options_copy(&self->options, &wanted);
    prof_view_worker_set_options(self->worker, &self->options);
}

void prof_session_expand_callers(ProfSession *self, const ProfViewNode *row)
{
    ProfViewOptions options = self->options;
    options.expanded_callers = prof_callers_expand(options.expanded_callers, row->node);
    prof_session_set_options(self, &options);
    prof_tree_unref(options.expanded_callers);
}

void prof_session_set_mark(ProfSession *self)
{
    ProfViewOptions options = self->options;
    options.range = PROF_RANGE_SINCE_MARK;
    options.mark = self->model->whole;
    prof_session_set_options(self, &options);
}

void prof_session_drag_range(ProfSession *self, ProfInterval interval)
{
    g_autoptr(ProfJob) job = prof_job_new(_("Adding up the events in the range…"));
    ProfViewOptions options = self->options;
    options.range = PROF_RANGE_DRAGGED;
    options.dragged = interval;
    options.summing = job;
    if (!prof_view_options_metric_is_in_events(&options))
        options.metric = NULL;
    prof_session_set_options(self, &options);
    prof_session_start_job(self, job);
}

void prof_session_set_baseline(ProfSession *self, ProfTimedSnapshot *baseline, const char *title)
{
    g_autofree char *old G_GNUC_UNUSED = self->baseline_title;
    self->baseline_title = g_strdup(title);
    ProfViewOptions options = self->options;
    options.baseline = baseline;
    prof_session_set_options(self, &options);
}

void prof_session_continue_from(ProfSession *self, ProfSession *earlier)
{
    /* A mark or a dragged range means nothing in another run, and like is compared with like. */
    const ProfViewModel *model = earlier->model;
    gboolean is_last = model->options.range == PROF_RANGE_LAST;
    prof_session_set_options(
        self, &(ProfViewOptions){.range = is_last ? PROF_RANGE_LAST : PROF_RANGE_WHOLE,
                                 .seconds = model->options.seconds,
                                 .metric = model->options.metric,
                                 .has_threads_apart = model->options.has_threads_apart,
                                 .keeps_recursion = model->options.keeps_recursion});
    prof_palette_copy(&self->view_nodes->palette, &earlier->view_nodes->palette);
    /* A run that recorded nothing, as after a compiler's error, must not replace the last good run
     * as the baseline. */
    if (prof_view_model_has_data(model))
        prof_session_set_baseline(self, is_last ? model->shown : model->whole,
                                  _("the previous run"));
    else if (earlier->options.baseline)
        prof_session_set_baseline(self, earlier->options.baseline, earlier->baseline_title);
}

const char *prof_session_get_baseline_title(ProfSession *self)
{
    return self->baseline_title;
}

ProfJob *prof_session_get_job(ProfSession *self)
{
    return self->job && !prof_job_is_over(self->job) ? self->job : NULL;
}

void prof_session_start_job(ProfSession *self, ProfJob *job)
{
    g_clear_pointer(&self->job, prof_job_unref);
    self->job = prof_job_ref(job);
    emit(self, JOB_STARTED);
}

void prof_session_cancel_job(ProfSession *self)
{
    if (!prof_session_get_job(self))
        return;
    g_cancellable_cancel(prof_job_get_cancellable(self->job));
    if (self->job == self->options.summing) {
        ProfViewOptions options = self->options;
        options.range = PROF_RANGE_WHOLE;
        prof_session_set_options(self, &options);
    }
}

gboolean prof_session_get_paused(ProfSession *self)
{
    return self->paused;
}

void prof_session_set_paused(ProfSession *self, gboolean paused)
{
    self->paused = paused;
    prof_source_set_paused(self->source, paused);
    prof_view_worker_set_paused(self->worker, paused);
    emit(self, UPDATED);
}
