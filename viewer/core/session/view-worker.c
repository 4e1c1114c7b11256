#include "core/session/view-worker.h"

#include "base/atomics.h"
#include "core/base/wakeup.h"
#include "core/discovery/programs.h"
#include "core/discovery/source-lookup.h"
#include "core/live/drain-thread.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* With the OpenCL collector's 10 ms, a finished command is shown within 100 ms. */
#define READING_PERIOD_US 60000
#define WATCHING_PERIOD_US 30000
#define RESTING_US 250000
#define READING_NICENESS 5

/* With no events, only the time of open zones and of the run changes. */
#define QUIET_READING_US 2000000
#define QUIET_COST_FACTOR 400

struct ProfFollower {
    ProfFollowerFunc on_news;
    gpointer user_data;
    GSource *delivery;
    ProfDrainThread *drain_thread;
    GThread *reader;
    gboolean command_is_running; /* atomic */

    /* The view model thread's own. */
    char *folder;        /* or NULL */
    time_t settled_time; /* the folder's, when it last had nothing new; or 0 */
    GHashTable *known_paths;
    GPtrArray *views;
    ProfViewBuilder *builder;
    ProfTimedSnapshot *timed;
    uint64_t activity; /* as it was before that take */
    gint64 due_at, quietly_due_at;
    gboolean has_read_all, was_cut;

    GMutex mutex; /* for the rest */
    GCond changed;
    gboolean paused, stopping, has_new_options;
    ProfViewOptions options;
    ProfNews news;
    ProfTimedSnapshot *delivered; /* what the views show */
    ProfTimedSnapshot *offered;   /* the newest, or NULL */
    gboolean has_new_offer, has_last_offer;
};

/* Takes `model`, which may be NULL. One that the main loop was too busy for is dropped. */
static void announce(ProfFollower *self, ProfViewModel *model, ProfRunState state)
{
    g_mutex_lock(&self->mutex);
    ProfViewModel *dropped = model ? self->news.model : NULL;
    if (model || state != self->news.state)
        prof_wakeup_schedule(self->delivery);
    if (model)
        self->news.model = model;
    self->news.state = state;
    self->news.outlives_its_file = self->was_cut;
    g_mutex_unlock(&self->mutex);
    g_clear_pointer(&dropped, prof_view_model_unref);
}

static void announce_events(gpointer data)
{
    ProfFollower *self = data;
    g_mutex_lock(&self->mutex);
    self->news.has_new_events = TRUE;
    prof_wakeup_schedule(self->delivery);
    g_mutex_unlock(&self->mutex);
}

static gboolean add_segment(ProfFollower *self, const char *path, GError **error)
{
    ProfSegmentView *view = g_new0(ProfSegmentView, 1);
    if (!prof_segment_open(view, path, error) ||
        !prof_drain_thread_add(self->drain_thread, path, error)) {
        prof_lookup_free_view(view);
        return FALSE;
    }
    /* A script can leave more runs behind than a process may have files open. */
    if (prof_segment_view_state(view) != PROF_RUN_RUNNING)
        prof_segment_view_close_file(view);
    g_ptr_array_add(self->views, view);
    self->has_read_all = FALSE;
    return TRUE;
}

static void add_new_segments(ProfFollower *self)
{
    /* A script can leave thousands there. Two seconds allow for coarse timestamps. */
    struct stat status;
    if (!self->folder || stat(self->folder, &status) != 0 || status.st_mtime == self->settled_time)
        return;
    gboolean is_settled = time(NULL) > status.st_mtime + 2;
    g_autoptr(GPtrArray) paths = prof_programs_list_segments(self->folder);
    for (guint i = 0; i < paths->len; i++) {
        if (g_hash_table_contains(self->known_paths, paths->pdata[i]))
            continue;
        if (add_segment(self, paths->pdata[i], NULL))
            g_hash_table_add(self->known_paths, g_strdup(paths->pdata[i]));
        else
            is_settled = FALSE;
    }
    self->settled_time = is_settled ? status.st_mtime : 0;
}

/* Running while anything is. Otherwise it is the first run's. `activity` moves when a run does. */
static ProfRunState ask_state(ProfFollower *self, gboolean expects_more, uint64_t *activity)
{
    ProfRunState state = PROF_RUN_EXITED;
    for (guint i = self->views->len; i-- > 0;) {
        ProfSegmentView *view = self->views->pdata[i];
        gboolean has_ended = i > 0 && view->fd < 0;
        state = has_ended ? PROF_RUN_EXITED : prof_segment_view_state(view);
        *activity += 1 + state;
        if (state != PROF_RUN_RUNNING) {
            prof_segment_view_close_file(view);
            continue;
        }
        expects_more = TRUE;
        const ProfSegHeader *header = prof_segment_view_header(view);
        *activity += prof_load(header->generation) + ((uint64_t)prof_load(header->is_paused) << 48);
        for (const ProfSegTrack *track = NULL;
             (track = prof_segment_view_next_track(view, track, NULL));)
            *activity += 1 + prof_load(track->ring.head);
    }
    return expects_more ? PROF_RUN_RUNNING : state;
}

static void take_anew(ProfFollower *self, ProfRunState state)
{
    ProfTimedSnapshot *old = self->timed;
    g_autoptr(ProfTimedSnapshot) timed = prof_timed_snapshot_read(
        (ProfSegmentView **)self->views->pdata, self->views->len, state != PROF_RUN_RUNNING, old);
    /* What we have is then all that is left of the run. */
    self->was_cut |=
        old && !self->folder && timed->snapshot->runs->was_cut && !old->snapshot->runs->was_cut;
    if (!self->was_cut) {
        g_clear_pointer(&self->timed, prof_timed_snapshot_unref);
        self->timed = g_steal_pointer(&timed);
    }
}

typedef struct {
    gboolean is_paused, has_new_options;
    ProfViewOptions options;
    ProfTimedSnapshot *held; /* while paused */
    ProfTimedSnapshot *offered;
    gboolean is_last_offer;
} Orders;

static void show(ProfFollower *self, const Orders *orders, gboolean is_new, ProfRunState state)
{
    ProfTimedSnapshot *timed = orders->is_paused ? orders->held : self->timed;
    gboolean shows = timed && (is_new || orders->has_new_options);
    announce(self, shows ? prof_view_builder_build(self->builder, timed, &orders->options) : NULL,
             state);
}

static void show_offered(ProfFollower *self, const Orders *orders)
{
    if (!orders->offered)
        return;
    gboolean is_new = !orders->is_paused && orders->offered != self->timed;
    if (is_new) {
        g_clear_pointer(&self->timed, prof_timed_snapshot_unref);
        self->timed = prof_timed_snapshot_ref(orders->offered);
        announce_events(self);
    }
    ProfRunState state = orders->offered->snapshot->runs->state;
    self->was_cut = orders->is_last_offer;
    if (state == PROF_RUN_RUNNING && (orders->offered->has_ended || self->was_cut))
        state = PROF_RUN_EXITED;
    show(self, orders, is_new, state);
}

/* Returns how long to rest. */
static gint64 follow(ProfFollower *self, const Orders *orders)
{
    gint64 start = g_get_monotonic_time();
    gboolean expects_more = g_atomic_int_get(&self->command_is_running);
    add_new_segments(self);
    /* The last view model comes after the last drain, so that the views end up with both. */
    gboolean is_drained = prof_drain_thread_has_finished(self->drain_thread);
    uint64_t activity = 0;
    ProfRunState state = ask_state(self, expects_more, &activity);
    gboolean has_changed = activity != self->activity || state != PROF_RUN_RUNNING;
    gboolean is_due = !orders->is_paused && !self->has_read_all &&
                      start >= (has_changed ? self->due_at : self->quietly_due_at);
    if (is_due) {
        take_anew(self, state);
        self->activity = activity;
        self->has_read_all = is_drained && state != PROF_RUN_RUNNING;
    }
    show(self, orders, is_due, state);

    gint64 end = g_get_monotonic_time(), spent = end - start;
    if (is_due) {
        /* A large profile gets no more than a quarter of a core. */
        self->due_at = start + MAX(READING_PERIOD_US, 4 * spent);
        self->quietly_due_at = start + MAX(QUIET_READING_US, QUIET_COST_FACTOR * spent);
    }
    if (orders->is_paused || self->has_read_all)
        return RESTING_US;
    return self->due_at > end ? self->due_at - end : WATCHING_PERIOD_US;
}

static gpointer take_readings(gpointer data)
{
    ProfFollower *self = data;
    /* With few cores, the window and the rings come first. */
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, 0) + READING_NICENESS);
    g_mutex_lock(&self->mutex);
    while (!self->stopping) {
        Orders orders = {.is_paused = self->paused,
                         .has_new_options = self->has_new_options,
                         .held = self->delivered ? prof_timed_snapshot_ref(self->delivered) : NULL,
                         .offered = self->offered ? prof_timed_snapshot_ref(self->offered) : NULL,
                         .is_last_offer = self->has_last_offer};
        prof_view_options_copy(&orders.options, &self->options);
        self->has_new_options = self->has_new_offer = FALSE;
        g_mutex_unlock(&self->mutex);

        gint64 pause = self->drain_thread ? follow(self, &orders) : G_TIME_SPAN_HOUR;
        show_offered(self, &orders);
        g_clear_pointer(&orders.offered, prof_timed_snapshot_unref);
        prof_view_options_clear(&orders.options);
        g_clear_pointer(&orders.held, prof_timed_snapshot_unref);
        g_mutex_lock(&self->mutex);
        if (!self->stopping && !self->has_new_options && !self->has_new_offer)
            g_cond_wait_until(&self->changed, &self->mutex, g_get_monotonic_time() + pause);
    }
    g_mutex_unlock(&self->mutex);
    return NULL;
}

static void deliver(gpointer data)
{
    ProfFollower *self = data;
    g_mutex_lock(&self->mutex);

    ProfNews news = self->news;
    if (news.model && self->paused && news.model->whole != self->delivered) {
        news.model = NULL;
    } else if (news.model) {
        self->news.model = NULL;
        g_clear_pointer(&self->delivered, prof_timed_snapshot_unref);
        self->delivered = prof_timed_snapshot_ref(news.model->whole);
    }
    self->news.has_new_events = FALSE;
    self->news.error = NULL;
    g_mutex_unlock(&self->mutex);
    self->on_news(&news, self->user_data);
    g_clear_pointer(&news.model, prof_view_model_unref);
    g_clear_error(&news.error);
}

ProfFollower *prof_follower_new(ProfHistory *history, ProfViewNodes *view_nodes,
                                ProfFollowerFunc on_news, gpointer user_data)
{
    ProfFollower *self = g_new0(ProfFollower, 1);
    self->on_news = on_news;
    self->user_data = user_data;
    self->builder = prof_view_builder_new(history, view_nodes);
    self->known_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->views = g_ptr_array_new_with_free_func(prof_lookup_free_view);
    g_mutex_init(&self->mutex);
    g_cond_init(&self->changed);

    self->delivery = prof_wakeup_new(deliver, self);
    self->drain_thread = prof_drain_thread_new(history, announce_events, self);
    return self;
}

gboolean prof_follower_start(ProfFollower *self, const char *path, GError **error)
{
    if (add_segment(self, path, error))
        self->reader = g_thread_new("take-readings", take_readings, self);
    return self->reader != NULL;
}

void prof_follower_start_in_folder(ProfFollower *self, const char *folder)
{
    self->folder = g_strdup(folder);
    self->command_is_running = TRUE;
    self->reader = g_thread_new("take-readings", take_readings, self);
}

void prof_follower_start_offered(ProfFollower *self)
{
    g_clear_pointer(&self->drain_thread, prof_drain_thread_free);
    self->reader = g_thread_new("take-readings", take_readings, self);
}

void prof_follower_offer(ProfFollower *self, ProfTimedSnapshot *timed, const GError *error)
{
    g_mutex_lock(&self->mutex);
    ProfTimedSnapshot *old = timed ? self->offered : NULL;
    if (timed)
        self->offered = prof_timed_snapshot_ref(timed);
    if (!self->offered) {
        self->news.error = g_error_copy(error);
        prof_wakeup_schedule(self->delivery);
    }
    self->has_last_offer = !timed;
    self->has_new_offer = TRUE;
    g_cond_signal(&self->changed);
    g_mutex_unlock(&self->mutex);
    g_clear_pointer(&old, prof_timed_snapshot_unref);
}

void prof_follower_command_ended(ProfFollower *self)
{
    g_atomic_int_set(&self->command_is_running, FALSE);
}

void prof_follower_free(ProfFollower *self)
{
    g_mutex_lock(&self->mutex);
    self->stopping = TRUE;
    g_cond_signal(&self->changed);
    g_mutex_unlock(&self->mutex);
    g_clear_pointer(&self->reader, g_thread_join);
    g_clear_pointer(&self->drain_thread, prof_drain_thread_free);

    prof_wakeup_free(self->delivery);
    g_clear_error(&self->news.error);
    g_clear_pointer(&self->offered, prof_timed_snapshot_unref);
    g_clear_pointer(&self->news.model, prof_view_model_unref);
    g_clear_pointer(&self->delivered, prof_timed_snapshot_unref);
    g_clear_pointer(&self->timed, prof_timed_snapshot_unref);
    prof_view_builder_free(self->builder);
    prof_view_options_clear(&self->options);
    g_ptr_array_unref(self->views);
    g_hash_table_unref(self->known_paths);
    g_free(self->folder);
    g_cond_clear(&self->changed);
    g_mutex_clear(&self->mutex);
    g_free(self);
}

void prof_follower_set_paused(ProfFollower *self, gboolean paused)
{
    if (self->drain_thread)
        prof_drain_thread_set_paused(self->drain_thread, paused);
    g_mutex_lock(&self->mutex);
    self->paused = paused;
    /* A view model that the pause holds back may have been the one for the newest options. */
    self->has_new_options = TRUE;
    g_cond_signal(&self->changed);
    g_mutex_unlock(&self->mutex);
}

void prof_follower_set_options(ProfFollower *self, const ProfViewOptions *options)
{
    g_mutex_lock(&self->mutex);
    prof_view_options_copy(&self->options, options);
    self->has_new_options = TRUE;
    g_cond_signal(&self->changed);
    g_mutex_unlock(&self->mutex);
}
