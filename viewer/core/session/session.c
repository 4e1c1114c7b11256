#include "core/session/session.h"

#include "core/session/view-worker.h"
#include "core/view/callers.h"

#include <glib/gi18n.h>

struct _ProfSession {
    GObject parent_instance;
    char *path;
    ProfChild *child;
    ProfOpening *files;
    ProfLink *link;
    ProfReceiver *receiver;
    ProfFollower *follower;
    ProfViewModel *model;
    ProfRunState state;
    ProfViewNodes *view_nodes;
    ProfHistory *history;
    ProfViewOptions options;
    char *baseline_title;
    ProfSearch search;
    ProfCall *call;
    ProfJob *job;
    ProfViewNode *selection;
    ProfViewNode *chosen; /* by the user; a reset or another metric can take it away for a while */
    gboolean selection_is_settled;
    gboolean paused;
    gboolean outlives_its_file;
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

/* A launch is seen from its first moment, when what will matter has yet to run. So its selection
 * moves on to whatever becomes clearly hotter, until the user chooses. */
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
    self->selection_is_settled = !self->child && hottest && hottest->node->figures->count > 1;
    gboolean moves = !current || self->selection_is_settled ||
                     (self->child && hottest && prof_node_is_hotter(hottest->node, current, 2));
    if (!moves || hottest == self->selection)
        return FALSE;
    self->selection = hottest;
    return TRUE;
}

static void on_news(const ProfNews *news, gpointer data)
{
    g_autoptr(ProfSession) self = g_object_ref(data);
    if (news->error) {
        g_signal_emit(self, failed_signal, 0, news->error);
        return;
    }
    gboolean selected = FALSE, is_update = news->model || news->state != self->state;
    self->state = news->state;
    self->outlives_its_file = news->outlives_its_file;
    if (news->model) {
        g_clear_pointer(&self->model, prof_view_model_unref_in_background);
        self->model = prof_view_model_ref(news->model);
        prof_view_nodes_update(self->view_nodes, self->model);
        selected = choose_selection(self);
    }
    if (is_update)
        emit(self, UPDATED);
    if (selected)
        emit(self, SELECTION_CHANGED);
    if (news->has_new_events)
        emit(self, HISTORY_GREW);
}

static void prof_session_finalize(GObject *object)
{
    ProfSession *self = PROF_SESSION(object);
    if (self->options.summing)
        prof_job_cancel(self->options.summing);
    g_clear_pointer(&self->files, prof_opening_free);
    if (self->link)
        prof_link_detach(self->link, self->receiver);
    g_clear_pointer(&self->receiver, prof_receiver_free);
    g_clear_object(&self->link);
    prof_follower_free(self->follower);
    g_clear_pointer(&self->model, prof_view_model_unref_in_background);
    g_clear_pointer(&self->job, prof_job_unref);
    g_clear_object(&self->child);
    prof_view_nodes_free(self->view_nodes);
    prof_history_free(self->history);
    prof_view_options_clear(&self->options);
    g_free(self->baseline_title);
    g_free(self->search.key);
    g_free(self->call);
    g_free(self->path);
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
    self->history = prof_history_new();
    self->follower = prof_follower_new(self->history, self->view_nodes, on_news, self);
}

ProfSession *prof_session_new(const char *segment_path, GError **error)
{
    g_autoptr(ProfSession) self = g_object_new(PROF_TYPE_SESSION, NULL);
    self->path = g_strdup(segment_path);
    return prof_follower_start(self->follower, segment_path, error) ? g_steal_pointer(&self) : NULL;
}

static void on_child_ended(ProfSession *self)
{
    prof_follower_command_ended(self->follower);
}

ProfSession *prof_session_new_for_child(ProfChild *child)
{
    ProfSession *self = g_object_new(PROF_TYPE_SESSION, NULL);
    self->child = g_object_ref(child);
    prof_follower_start_in_folder(self->follower, prof_child_get_launch(child)->folder);
    g_signal_connect_object(child, "ended", G_CALLBACK(on_child_ended), self, G_CONNECT_SWAPPED);
    return self;
}

ProfSession *prof_session_new_for_files(GPtrArray *paths)
{
    ProfSession *self = g_object_new(PROF_TYPE_SESSION, NULL);
    prof_follower_start_offered(self->follower);
    self->files = prof_opening_start(paths, self->history, self->follower);
    prof_session_start_job(self, self->files->job);
    return self;
}

static void on_snapshot_received(ProfTimedSnapshot *timed, gpointer follower)
{
    g_autoptr(GError) gone =
        g_error_new_literal(G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("That program has just exited"));
    prof_follower_offer(follower, timed, gone);
}

static void on_link_changed(ProfSession *self)
{
    emit(self, UPDATED);
}

ProfSession *prof_session_new_for_link(ProfLink *link, const ProfRun *run)
{
    ProfSession *self = g_object_new(PROF_TYPE_SESSION, NULL);
    prof_follower_start_offered(self->follower);
    self->link = g_object_ref(link);
    self->receiver = prof_receiver_new(run, self->history, on_snapshot_received, self->follower);
    prof_link_attach(link, self->receiver);
    g_signal_connect_object(link, "changed", G_CALLBACK(on_link_changed), self, G_CONNECT_SWAPPED);
    return self;
}

const ProfOpening *prof_session_get_files(ProfSession *self)
{
    return self->files;
}

ProfLink *prof_session_get_link(ProfSession *self)
{
    return self->link;
}

gboolean prof_session_is_cut_off(ProfSession *self)
{
    return self->link && self->state == PROF_RUN_RUNNING &&
           prof_link_get_state(self->link) != PROF_LINK_UP;
}

gboolean prof_session_has_timeline(ProfSession *self)
{
    return !self->files || (self->model && self->files->has_events);
}

void prof_session_announce(ProfSession *self)
{
    emit(self, JOB_STARTED);
    emit(self, UPDATED);
    emit(self, SELECTION_CHANGED);
}

const char *prof_session_get_path(ProfSession *self)
{
    return self->path;
}

ProfViewModel *prof_session_get_model(ProfSession *self)
{
    return self->model;
}

ProfChild *prof_session_get_child(ProfSession *self)
{
    return self->child;
}

const char *prof_session_get_name(ProfSession *self)
{
    return self->child   ? prof_child_get_name(self->child)
           : self->files ? self->files->name
                         : self->model->whole->snapshot->runs->program;
}

ProfRunState prof_session_get_state(ProfSession *self)
{
    return self->state;
}

gboolean prof_session_outlives_its_file(ProfSession *self)
{
    return self->outlives_its_file;
}

ProfViewNodes *prof_session_get_view_nodes(ProfSession *self)
{
    return self->view_nodes;
}

ProfHistory *prof_session_get_history(ProfSession *self)
{
    return self->history;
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
        prof_job_cancel(self->options.summing);
    prof_view_options_copy(&self->options, &wanted);
    prof_follower_set_options(self->follower, &self->options);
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
                                 .has_threads_apart = model->options.has_threads_apart});
    /* A run that recorded nothing, as after a compiler's error, must not cost the last good one. */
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
    prof_job_cancel(self->job);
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
    prof_follower_set_paused(self->follower, paused);
    emit(self, UPDATED);
}
