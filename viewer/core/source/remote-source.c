#include "core/source/remote-source.h"

#include "core/base/display-format.h"

#include <glib/gi18n.h>

struct _ProfRemoteSource {
    ProfSource parent_instance;
    ProfLink *link;
    ProfReceiver *receiver;
};

G_DEFINE_FINAL_TYPE(ProfRemoteSource, prof_remote_source, PROF_TYPE_SOURCE)

static void on_snapshot(ProfTimedSnapshot *snapshot, gpointer self)
{
    g_autoptr(GError) gone =
        g_error_new_literal(G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("That program has just exited"));
    prof_source_publish(self, snapshot, gone);
}

static void on_link_changed(ProfSource *self)
{
    g_signal_emit_by_name(self, "changed");
}

ProfSource *prof_remote_source_new(ProfLink *link, const ProfRun *run)
{
    ProfRemoteSource *self = g_object_new(PROF_TYPE_REMOTE_SOURCE, NULL);
    self->link = g_object_ref(link);
    self->receiver =
        prof_receiver_new(run, prof_source_get_history(PROF_SOURCE(self)), on_snapshot, self);
    prof_link_attach(link, self->receiver);
    g_signal_connect_object(link, "changed", G_CALLBACK(on_link_changed), self, G_CONNECT_SWAPPED);
    return PROF_SOURCE(self);
}

/* More was to come, but the link is down. */
static gboolean is_cut_off(ProfSource *source, ProfSourceState state)
{
    return state.state == PROF_RUN_RUNNING &&
           prof_link_get_state(PROF_REMOTE_SOURCE(source)->link) != PROF_LINK_UP;
}

static ProfLeavingCost get_leaving_cost(ProfSource *source, ProfSourceState state)
{
    if (state.shown && is_cut_off(source, state))
        return PROF_LEAVING_MAY_LOSE_THE_FIGURES;
    return state.shown && state.state == PROF_RUN_EXITED ? PROF_LEAVING_LOSES_THE_FIGURES
                                                         : PROF_LEAVING_IS_FREE;
}

static ProfSourceStatus describe(ProfSource *source, ProfSourceState state)
{
    ProfSourceStatus status = prof_source_describe_run(state);
    g_autofree char *summary = status.summary;
    g_autofree char *command =
        prof_dup_printable(prof_link_get_command(PROF_REMOTE_SOURCE(source)->link));
    status.summary = state.is_lost ? g_strdup(_("The program ended while the connection was down; "
                                                "these are the last figures that came"))
                                   : g_strdup_printf(_("%s · via %s"), summary, command);
    if (is_cut_off(source, state)) {
        status.badge = _("Disconnected");
        status.badge_state = PROF_RUN_DIED;
    }
    return status;
}

static char *dup_notice(ProfSource *source, ProfSourceState state)
{
    if (!is_cut_off(source, state))
        return NULL;
    g_autofree char *problem = prof_link_dup_problem(PROF_REMOTE_SOURCE(source)->link);
    g_autofree char *text = g_strdup_printf(_("The connection is lost, and these are the last "
                                              "figures that came. Reconnecting… The cause: %s"),
                                            problem ? problem : "");
    return prof_dup_printable(text);
}

static void prof_remote_source_finalize(GObject *object)
{
    ProfRemoteSource *self = PROF_REMOTE_SOURCE(object);
    prof_link_detach(self->link, self->receiver);
    prof_receiver_free(self->receiver);
    g_object_unref(self->link);
    G_OBJECT_CLASS(prof_remote_source_parent_class)->finalize(object);
}

static void prof_remote_source_class_init(ProfRemoteSourceClass *class)
{
    ProfSourceClass *source_class = PROF_SOURCE_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = prof_remote_source_finalize;
    source_class->get_leaving_cost = get_leaving_cost;
    source_class->describe = describe;
    source_class->dup_notice = dup_notice;
}

static void prof_remote_source_init(ProfRemoteSource *self G_GNUC_UNUSED)
{
}
