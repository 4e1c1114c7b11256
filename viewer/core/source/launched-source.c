#include "core/source/launched-source.h"

#include "core/base/display-format.h"
#include "core/findings/launch-advice.h"
#include "core/source/live-poller.h"
#include "snapshot/output/wording.h"

#include <glib/gi18n.h>

struct _ProfLaunchedSource {
    ProfSource parent_instance;
    ProfChild *child;
    gboolean has_ended;     /* atomic: the command, and all that it started */
    gboolean has_last_runs; /* the polling thread's own */
    ProfLivePoller poller;
};

G_DEFINE_FINAL_TYPE(ProfLaunchedSource, prof_launched_source, PROF_TYPE_SOURCE)

static void on_child_ended(ProfLaunchedSource *self)
{
    g_atomic_int_set(&self->has_ended, TRUE);
}

ProfSource *prof_launched_source_new(ProfChild *child)
{
    ProfLaunchedSource *self = g_object_new(PROF_TYPE_LAUNCHED_SOURCE, NULL);
    self->child = g_object_ref(child);
    g_signal_connect_object(child, "ended", G_CALLBACK(on_child_ended), self, G_CONNECT_SWAPPED);
    return PROF_SOURCE(self);
}

ProfChild *prof_launched_source_get_child(ProfLaunchedSource *self)
{
    return self->child;
}

static void poll_runs(ProfSource *source, ProfSourcePoll *poll)
{
    ProfLaunchedSource *self = PROF_LAUNCHED_SOURCE(source);
    ProfRunKeeper *keeper = prof_child_get_launch(self->child)->keeper;
    gboolean has_ended = g_atomic_int_get(&self->has_ended);
    if (has_ended && !self->has_last_runs) {
        prof_launch_finish_sampling(prof_child_get_launch(self->child));
        prof_run_keeper_catch_up(keeper);
        self->has_last_runs = TRUE;
    }
    for (ProfSegmentView view; prof_run_keeper_pop_view(keeper, &view, 0);) {
        prof_run_set_add_launched(self->poller.runs, &view);
        prof_segment_view_close(&view);
    }
    prof_run_set_count_missing(self->poller.runs, prof_run_keeper_count_unrecorded(keeper) +
                                                      prof_run_keeper_count_unviewed(keeper));
    prof_live_poller_poll(&self->poller, has_ended ? 0 : PROF_POLL_EXPECTS_MORE_RUNS, poll);
}

static void set_paused(ProfSource *source, gboolean paused)
{
    prof_run_set_pause(PROF_LAUNCHED_SOURCE(source)->poller.runs, paused);
}

static ProfLeavingCost get_leaving_cost(ProfSource *source G_GNUC_UNUSED, ProfSourceState state)
{
    if (state.state == PROF_RUN_RUNNING)
        return PROF_LEAVING_STOPS_THE_PROGRAM;
    /* While the views are paused, the snapshot shown says nothing of what came after it. */
    gboolean may_have_data =
        state.shown && (state.shown->snapshot->tracks->node_count > 0 || !state.shown->has_ended);
    return may_have_data ? PROF_LEAVING_LOSES_THE_FIGURES : PROF_LEAVING_IS_FREE;
}

static const char *get_name(ProfSource *source, ProfSourceState state G_GNUC_UNUSED)
{
    return prof_child_get_name(PROF_LAUNCHED_SOURCE(source)->child);
}

static char *summarise_child(ProfChildState child, gboolean has_survivor)
{
    ProfShortText elapsed = prof_format_elapsed(child.elapsed);
    if (child.is_running)
        return g_strdup_printf(_("%s · pid %d"), elapsed.text, child.pid);
    if (has_survivor)
        return g_strdup(_("The command has ended, but a process that it started is running"));
    if (child.signal && child.was_stopped)
        return g_strdup_printf(_("Stopped after %s"), elapsed.text);
    if (child.signal)
        return g_strdup_printf(_("Ended by a signal after %s: %s"), elapsed.text,
                               g_strsignal(child.signal));
    return g_strdup_printf(_("Exit status %d after %s"), child.exit_status, elapsed.text);
}

static ProfSourceStatus describe(ProfSource *source, ProfSourceState state)
{
    ProfChildState child = prof_child_get_state(PROF_LAUNCHED_SOURCE(source)->child);
    gboolean has_survivor =
        child.has_survivors ||
        (state.state == PROF_RUN_RUNNING && prof_snapshot_has_running_run(state.shown->snapshot));
    const char *outcome = _(prof_run_state_title(child.signal ? PROF_RUN_DIED : PROF_RUN_EXITED));
    ProfSourceStatus status = {outcome, PROF_RUN_EXITED, summarise_child(child, has_survivor),
                               state.shown->has_ended ? outcome : NULL};
    if (child.is_running || has_survivor) {
        status.badge = child.was_stopped ? _("Stopping") : _("Running");
        status.badge_state = PROF_RUN_RUNNING;
    } else if (child.was_stopped) {
        status.badge = _("Stopped");
    } else if (child.signal || child.exit_status) {
        status.badge = child.signal ? outcome : _("Failed");
        status.badge_state = PROF_RUN_DIED;
    }
    return status;
}

static char *dup_notice(ProfSource *source, ProfSourceState state)
{
    const ProfLaunch *launch = prof_child_get_launch(PROF_LAUNCHED_SOURCE(source)->child);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < launch->notices->len; i++)
        g_strv_builder_add(builder, launch->notices->pdata[i]);
    g_autofree char *explanation =
        prof_launch_explain(launch, state.shown->snapshot, state.shown->has_ended);
    if (explanation)
        g_strv_builder_add(builder, explanation);
    g_auto(GStrv) all = g_strv_builder_end(builder);
    return *all ? g_strjoinv(" ", all) : NULL;
}

static void prof_launched_source_finalize(GObject *object)
{
    ProfLaunchedSource *self = PROF_LAUNCHED_SOURCE(object);
    prof_live_poller_clear(&self->poller);
    g_object_unref(self->child);
    G_OBJECT_CLASS(prof_launched_source_parent_class)->finalize(object);
}

static void prof_launched_source_class_init(ProfLaunchedSourceClass *class)
{
    ProfSourceClass *source_class = PROF_SOURCE_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = prof_launched_source_finalize;
    source_class->poll = poll_runs;
    source_class->set_paused = set_paused;
    source_class->get_leaving_cost = get_leaving_cost;
    source_class->get_name = get_name;
    source_class->describe = describe;
    source_class->dup_notice = dup_notice;
}

static void prof_launched_source_init(ProfLaunchedSource *self)
{
    prof_live_poller_init(&self->poller, PROF_SOURCE(self));
}
