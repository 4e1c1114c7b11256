#include "core/session/view-worker.h"

#include "core/base/wakeup.h"
#include "segment/ticks.h"

#include <sys/resource.h>
#include <unistd.h>

/* With few cores, the window and the rings come first. */
#define NICENESS 5

struct ProfViewWorker {
    ProfSource *source;
    ProfUpdateFunc on_update;
    gpointer user_data;
    GSource *delivery;
    GThread *thread;

    /* The thread's own. */
    ProfViewBuilder *builder;
    ProfTimedSnapshot *newest; /* (nullable) */

    GMutex mutex; /* for the rest */
    gboolean paused, stopping, has_new_options;
    ProfViewOptions options;
    ProfUpdate update;            /* waiting for the main loop */
    ProfTimedSnapshot *delivered; /* (nullable) what the views show */
};

/* A copy of what the main thread wants, for one round of work without the mutex. */
typedef struct {
    gboolean wants_snapshot, has_new_options;
    ProfViewOptions options;
    gboolean is_paused;
    ProfTimedSnapshot *held; /* (nullable) what a pause keeps in view */
} Request;

/* False once the worker is to stop. */
static gboolean get_request(ProfViewWorker *self, Request *request)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->mutex);
    if (self->stopping)
        return FALSE;
    /* Reading ahead of a busy main loop would only put a third set of trees in memory. */
    *request = (Request){
        .wants_snapshot = !self->paused && !self->update.model,
        .has_new_options = self->has_new_options,
        .is_paused = self->paused,
        .held = self->paused && self->delivered ? prof_timed_snapshot_ref(self->delivered) : NULL};
    prof_view_options_copy(&request->options, &self->options);
    self->has_new_options = FALSE;
    return TRUE;
}

/* `model` (nullable) and the poll's error are (transfer full). */
static void post_update(ProfViewWorker *self, ProfViewModel *model, const ProfSourcePoll *poll)
{
    g_mutex_lock(&self->mutex);
    ProfUpdate *update = &self->update;
    g_autoptr(ProfViewModel) outdated G_GNUC_UNUSED = model ? update->model : NULL;
    if (model || poll->error || poll->state != update->state || poll->is_lost != update->is_lost)
        prof_wakeup_schedule(self->delivery);
    *update = (ProfUpdate){model ? model : update->model, poll->error ? poll->error : update->error,
                           poll->state, poll->is_lost};
    g_mutex_unlock(&self->mutex);
}

static void poll_and_build(ProfViewWorker *self, const Request *request, ProfSourcePoll *poll)
{
    prof_source_poll(self->source, poll);
    if (poll->snapshot) {
        g_clear_pointer(&self->newest, prof_timed_snapshot_unref);
        self->newest = poll->snapshot;
        prof_history_reserve(prof_source_get_history(self->source),
                             prof_checkpoints_measure(self->newest->checkpoints));
    }
    ProfTimedSnapshot *shown = request->is_paused ? request->held : self->newest;
    gboolean builds = shown && (poll->snapshot || request->has_new_options);
    post_update(self,
                builds ? prof_view_builder_build(self->builder, shown, &request->options) : NULL,
                poll);
}

static gpointer work(gpointer data)
{
    ProfViewWorker *self = data;
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, 0) + NICENESS);
    gint64 cost_us = 0;
    for (Request request; get_request(self, &request);) {
        uint64_t start = prof_read_clock(CLOCK_THREAD_CPUTIME_ID);
        ProfSourcePoll poll = {.wants_snapshot = request.wants_snapshot, .last_cost_us = cost_us};
        poll_and_build(self, &request, &poll);
        prof_view_options_clear(&request.options);
        g_clear_pointer(&request.held, prof_timed_snapshot_unref);

        /* After a snapshot, the source needs its cost before it can say how long to wait. */
        cost_us = poll.snapshot
                      ? (gint64)(prof_read_clock(CLOCK_THREAD_CPUTIME_ID) - start) / 1000 + 1
                      : 0;
        if (!poll.snapshot)
            prof_source_wait(self->source, poll.wait_us);
    }
    return NULL;
}

static void deliver(gpointer data)
{
    ProfViewWorker *self = data;
    g_mutex_lock(&self->mutex);
    ProfUpdate update = self->update;
    self->update.error = NULL;
    if (update.model && self->paused && update.model->whole != self->delivered) {
        update.model = NULL;
    } else if (update.model) {
        self->update.model = NULL;
        g_clear_pointer(&self->delivered, prof_timed_snapshot_unref);
        self->delivered = prof_timed_snapshot_ref(update.model->whole);
        prof_source_wake(self->source);
    }
    g_mutex_unlock(&self->mutex);

    /* This can free the worker. */
    self->on_update(&update, self->user_data);
    g_clear_pointer(&update.model, prof_view_model_unref);
    g_clear_error(&update.error);
}

ProfViewWorker *prof_view_worker_new(ProfSource *source, ProfViewNodes *view_nodes,
                                     ProfUpdateFunc on_update, gpointer user_data)
{
    ProfViewWorker *self = g_new(ProfViewWorker, 1);
    *self = (ProfViewWorker){
        .source = source,
        .on_update = on_update,
        .user_data = user_data,
        .delivery = prof_wakeup_new(deliver, self),
        .builder = prof_view_builder_new(prof_source_get_history(source), view_nodes)};
    g_mutex_init(&self->mutex);
    self->thread = g_thread_new("view-worker", work, self);
    return self;
}

void prof_view_worker_free(ProfViewWorker *self)
{
    g_mutex_lock(&self->mutex);
    self->stopping = TRUE;
    g_mutex_unlock(&self->mutex);
    prof_source_wake(self->source);
    g_thread_join(self->thread);

    prof_wakeup_free(self->delivery);
    g_clear_error(&self->update.error);
    g_clear_pointer(&self->update.model, prof_view_model_unref);
    g_clear_pointer(&self->delivered, prof_timed_snapshot_unref);
    g_clear_pointer(&self->newest, prof_timed_snapshot_unref);
    prof_view_builder_free(self->builder);
    prof_view_options_clear(&self->options);
    g_mutex_clear(&self->mutex);
    g_free(self);
}

void prof_view_worker_set_paused(ProfViewWorker *self, gboolean paused)
{
    g_mutex_lock(&self->mutex);
    self->paused = paused;
    /* A view model that the pause holds back may have been the one for the newest options. */
    self->has_new_options = TRUE;
    g_mutex_unlock(&self->mutex);
    prof_source_wake(self->source);
}

void prof_view_worker_set_options(ProfViewWorker *self, const ProfViewOptions *options)
{
    g_mutex_lock(&self->mutex);
    prof_view_options_copy(&self->options, options);
    self->has_new_options = TRUE;
    g_mutex_unlock(&self->mutex);
    prof_source_wake(self->source);
}
