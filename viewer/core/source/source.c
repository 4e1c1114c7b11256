#include "core/source/source.h"

#include "core/base/display-format.h"
#include "core/base/wakeup.h"
#include "segment/ticks.h"
#include "snapshot/output/wording.h"

#include <glib/gi18n.h>

typedef struct {
    ProfHistory *history;
    GSource *events_wakeup;

    GMutex mutex; /* for the rest */
    GCond woken;
    gboolean is_woken;
    ProfTimedSnapshot *published; /* (nullable) the newest */
    gboolean is_new;              /* no poll has handed it on yet */
    gboolean is_last;
    GError *error;
} ProfSourcePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(ProfSource, prof_source, G_TYPE_OBJECT)

#define LOCK(private) \
    g_autoptr(GMutexLocker) locker_ G_GNUC_UNUSED = g_mutex_locker_new(&(private)->mutex)

static guint events_signal;

ProfHistory *prof_source_get_history(ProfSource *self)
{
    ProfSourcePrivate *private = prof_source_get_instance_private(self);
    return private->history;
}

void prof_source_set_paused(ProfSource *self, gboolean paused)
{
    if (PROF_SOURCE_GET_CLASS(self)->set_paused)
        PROF_SOURCE_GET_CLASS(self)->set_paused(self, paused);
}

ProfJob *prof_source_get_job(ProfSource *self)
{
    const ProfSourceClass *class = PROF_SOURCE_GET_CLASS(self);
    return class->get_job ? class->get_job(self) : NULL;
}

gboolean prof_source_has_timeline(ProfSource *self, ProfSourceState state)
{
    const ProfSourceClass *class = PROF_SOURCE_GET_CLASS(self);
    return !class->has_timeline || class->has_timeline(self, state);
}

ProfLeavingCost prof_source_get_leaving_cost(ProfSource *self, ProfSourceState state)
{
    const ProfSourceClass *class = PROF_SOURCE_GET_CLASS(self);
    return class->get_leaving_cost ? class->get_leaving_cost(self, state) : PROF_LEAVING_IS_FREE;
}

const char *prof_source_get_name(ProfSource *self, ProfSourceState state)
{
    const ProfSourceClass *class = PROF_SOURCE_GET_CLASS(self);
    return class->get_name ? class->get_name(self, state) : state.shown->snapshot->runs->program;
}

char *prof_source_dup_notice(ProfSource *self, ProfSourceState state)
{
    const ProfSourceClass *class = PROF_SOURCE_GET_CLASS(self);
    return class->dup_notice ? class->dup_notice(self, state) : NULL;
}

ProfSourceStatus prof_source_describe(ProfSource *self, ProfSourceState state)
{
    ProfSourceStatus status = PROF_SOURCE_GET_CLASS(self)->describe(self, state);
    const ProfRun *reset = NULL;
    gboolean is_paused = FALSE;
    for (const ProfRun *run = state.shown->snapshot->runs; run; run = run->next) {
        reset = !reset && run->generation > 0 ? run : reset;
        is_paused |= run->is_paused;
    }
    GString *summary = g_string_new(status.summary);
    if (reset)
        g_string_append_printf(summary, _(" · figures cover %s, since a reset"),
                               prof_format_elapsed(reset->elapsed).text);
    if (is_paused)
        g_string_append(summary, _(" · the program has paused recording"));
    g_free(status.summary);
    status.summary = g_string_free(summary, FALSE);
    return status;
}

static char *summarise_run(const ProfRun *run, ProfRunState state)
{
    ProfShortText elapsed =
        prof_format_elapsed(prof_ns_between(run->start_ticks, run->end_ticks, run->tick_rate));
    if (state != run->state)
        return g_strdup_printf(_("Showing the first %s · resume to see the rest"), elapsed.text);
    if (state == PROF_RUN_RUNNING)
        return g_strdup_printf(_("%s · pid %d"), elapsed.text, run->pid);
    if (state == PROF_RUN_EXITED)
        return g_strdup_printf(_("The program exited after %s"), elapsed.text);
    if (run->generation > 0)
        return g_strdup(_("The program was killed or crashed"));
    return g_strdup_printf(_("The program was killed or crashed; the figures cover its first %s"),
                           elapsed.text);
}

ProfSourceStatus prof_source_describe_run(ProfSourceState state)
{
    const char *title = _(prof_run_state_title(state.state));
    return (ProfSourceStatus){title, state.state,
                              summarise_run(state.shown->snapshot->runs, state.state),
                              state.shown->has_ended ? title : NULL};
}

void prof_source_poll(ProfSource *self, ProfSourcePoll *poll)
{
    PROF_SOURCE_GET_CLASS(self)->poll(self, poll);
}

void prof_source_wait(ProfSource *self, gint64 us)
{
    ProfSourcePrivate *private = prof_source_get_instance_private(self);
    LOCK(private);
    if (!private->is_woken)
        g_cond_wait_until(&private->woken, &private->mutex, g_get_monotonic_time() + us);
    private->is_woken = FALSE;
}

void prof_source_wake(ProfSource *self)
{
    ProfSourcePrivate *private = prof_source_get_instance_private(self);
    LOCK(private);
    private->is_woken = TRUE;
    g_cond_signal(&private->woken);
}

void prof_source_publish(ProfSource *self, ProfTimedSnapshot *snapshot, const GError *error)
{
    ProfSourcePrivate *private = prof_source_get_instance_private(self);
    g_mutex_lock(&private->mutex);
    g_autoptr(ProfTimedSnapshot) replaced G_GNUC_UNUSED = snapshot ? private->published : NULL;
    if (snapshot) {
        private->published = prof_timed_snapshot_ref(snapshot);
        private->is_new = TRUE;
    } else if (!private->published) {
        private->error = g_error_copy(error);
    }
    private->is_last = !snapshot;
    g_mutex_unlock(&private->mutex);
    prof_source_wake(self);
}

static void poll_published(ProfSource *self, ProfSourcePoll *poll)
{
    ProfSourcePrivate *private = prof_source_get_instance_private(self);
    LOCK(private);
    poll->wait_us = G_TIME_SPAN_HOUR;
    poll->error = g_steal_pointer(&private->error);
    if (!private->published)
        return;
    poll->is_lost = private->is_last;
    poll->state = private->published->snapshot->runs->state;
    if (poll->state == PROF_RUN_RUNNING && (private->published->has_ended || poll->is_lost))
        poll->state = PROF_RUN_EXITED;
    if (poll->wants_snapshot && private->is_new) {
        private->is_new = FALSE;
        poll->snapshot = prof_timed_snapshot_ref(private->published);
        prof_source_announce_events(self);
    }
}

void prof_source_announce_events(ProfSource *self)
{
    ProfSourcePrivate *private = prof_source_get_instance_private(self);
    prof_wakeup_schedule(private->events_wakeup);
}

static void emit_events(gpointer self)
{
    g_signal_emit(self, events_signal, 0);
}

static void prof_source_finalize(GObject *object)
{
    ProfSourcePrivate *private = prof_source_get_instance_private(PROF_SOURCE(object));
    prof_wakeup_free(private->events_wakeup);
    prof_history_free(private->history);
    g_clear_pointer(&private->published, prof_timed_snapshot_unref);
    g_clear_error(&private->error);
    g_cond_clear(&private->woken);
    g_mutex_clear(&private->mutex);
    G_OBJECT_CLASS(prof_source_parent_class)->finalize(object);
}

static void prof_source_class_init(ProfSourceClass *class)
{
    G_OBJECT_CLASS(class)->finalize = prof_source_finalize;
    class->poll = poll_published;
    events_signal = g_signal_new("events", PROF_TYPE_SOURCE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
    g_signal_new("changed", PROF_TYPE_SOURCE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
}

static void prof_source_init(ProfSource *self)
{
    ProfSourcePrivate *private = prof_source_get_instance_private(self);
    private->history = prof_history_new();
    private->events_wakeup = prof_wakeup_new(emit_events, self);
    g_mutex_init(&private->mutex);
    g_cond_init(&private->woken);
}
