#include "ui/app/tab.h"

#include "core/source/launched-source.h"
#include "core/source/remote-source.h"
#include "core/view/display-text.h"
#include "ui/app/programs-page.h"
#include "ui/common/messages.h"

#include <glib/gi18n.h>

struct _ProfTab {
    AdwBin parent_instance;
    ProfSessionPage *page;
    ProfLink *link;
    char *program;
    const char *ending;
    void (*leave)(ProfTab *self); /* (nullable) called once the user has saved or discarded */
};

G_DEFINE_FINAL_TYPE(ProfTab, prof_tab, ADW_TYPE_BIN)

static guint changed_signal;

/* Once its session is gone nobody could attach to the program, since it records into the session's
 * private folder. */
static void stop_launched_program(ProfTab *self)
{
    ProfSession *session = self->page ? prof_session_page_get_session(self->page) : NULL;
    if (session && prof_session_get_child(session) &&
        prof_session_get_state(session) == PROF_RUN_RUNNING)
        prof_child_stop(prof_session_get_child(session));
}

static void set_content(ProfTab *self, gpointer content)
{
    stop_launched_program(self);
    /* Keep the old page alive until the window has dropped its views and actions, on "changed". */
    g_autoptr(ProfSessionPage) old G_GNUC_UNUSED = self->page ? g_object_ref(self->page) : NULL;
    self->page = PROF_IS_SESSION_PAGE(content) ? content : NULL;
    self->ending = NULL;
    g_clear_pointer(&self->program, g_free);
    adw_bin_set_child(ADW_BIN(self), content);
    g_signal_emit(self, changed_signal, 0);
}

static void on_program_chosen(ProfTab *self, const ProfProgram *program)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ProfSession) session =
        self->link ? prof_session_new(prof_remote_source_new(self->link, &program->run))
                   : prof_session_attach(program->path, &error);
    if (!error)
        prof_tab_show_session(self, session);
    else if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
        prof_show_toast(self, _("That program has just exited"));
    else
        prof_show_toast(self, "%s", error->message);
}

void prof_tab_show_programs(ProfTab *self)
{
    GtkWidget *programs = prof_programs_page_new(self->link);
    g_signal_connect_object(programs, "program-chosen", G_CALLBACK(on_program_chosen), self,
                            G_CONNECT_SWAPPED);
    set_content(self, programs);
}

ProfLink *prof_tab_get_link(ProfTab *self)
{
    return self->link;
}

void prof_tab_set_link(ProfTab *self, ProfLink *link)
{
    g_set_object(&self->link, link);
    prof_tab_show_programs(self);
}

static void on_failed(ProfTab *self, const GError *error, ProfSession *session)
{
    if (!self->page || session != prof_session_page_get_session(self->page))
        return;
    if (prof_session_is_saved(session))
        prof_show_error(self, _("File Not Opened"), error);
    else
        prof_show_toast(self, "%s", error->message);
    prof_tab_show_programs(self);
}

static void on_updated(ProfTab *self, ProfSession *session)
{
    const ProfViewModel *model = prof_session_get_model(session);
    if (!model || !self->page || session != prof_session_page_get_session(self->page))
        return;
    ProfSourceStatus status = prof_session_describe(session);
    g_free(status.summary);
    if (self->program && status.ending == self->ending)
        return;
    self->ending = status.ending;
    g_free(self->program);
    self->program = prof_dup_printable(prof_session_get_name(session));
    g_signal_emit(self, changed_signal, 0);
}

static void on_save_finished(ProfTab *self, gboolean saved)
{
    void (*leave)(ProfTab *) = self->leave;
    self->leave = NULL;
    if (saved && leave)
        leave(self);
}

static void show_next_run(ProfTab *self, ProfSession *session)
{
    g_autoptr(ProfSessionPage) earlier = g_object_ref(self->page);
    prof_tab_show_session(self, session);
    prof_session_page_continue_from(self->page, earlier);
}

static void on_rerun(ProfTab *self)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ProfChild) child = prof_child_start_again(
        prof_session_get_child(prof_session_page_get_session(self->page)), &error);
    g_autoptr(ProfSession) session =
        child ? prof_session_new(prof_launched_source_new(child)) : NULL;
    if (session)
        show_next_run(self, session);
    else
        prof_show_toast(self, "%s", error->message);
}

static void rerun_sampled(ProfTab *self)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ProfChild) child = prof_child_start_sampled(
        prof_session_get_child(prof_session_page_get_session(self->page)), &error);
    g_autoptr(ProfSession) session =
        child ? prof_session_new(prof_launched_source_new(child)) : NULL;
    if (session)
        prof_tab_show_session(self, session);
    else
        prof_show_toast(self, "%s", error->message);
}

/* The earlier run is no baseline for one with samples, so it is lost. */
static void on_rerun_sampled(ProfTab *self)
{
    if (!prof_tab_ask_before(self, rerun_sampled))
        rerun_sampled(self);
}

void prof_tab_show_session(ProfTab *self, ProfSession *session)
{
    ProfSessionPage *page = prof_session_page_new(session);
    g_signal_connect_object(page, "save-finished", G_CALLBACK(on_save_finished), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "rerun", G_CALLBACK(on_rerun), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "rerun-sampled", G_CALLBACK(on_rerun_sampled), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "restarted", G_CALLBACK(show_next_run), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "updated", G_CALLBACK(on_updated), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "failed", G_CALLBACK(on_failed), self, G_CONNECT_SWAPPED);
    set_content(self, page);
    prof_session_announce(session);
}

static void on_leave_response(ProfTab *self, const char *response, GtkWindow *dialog)
{
    /* The dialog outlives this call, and would otherwise reach for a window that is gone. */
    gtk_window_set_transient_for(dialog, NULL);
    void (*leave)(ProfTab *) = self->leave;
    self->leave = g_str_equal(response, "save") ? leave : NULL;
    if (self->leave)
        g_action_group_activate_action(prof_session_page_get_actions(self->page), "save-whole",
                                       NULL);
    else if (leave && g_str_equal(response, "discard"))
        leave(self);
}

static void enable_save_response(AdwMessageDialog *dialog, const char *action G_GNUC_UNUSED,
                                 gboolean enabled)
{
    adw_message_dialog_set_response_enabled(dialog, "save", enabled);
}

gboolean prof_tab_ask_before(ProfTab *self, void (*leave)(ProfTab *))
{
    ProfLeavingCost cost =
        self->page ? prof_session_page_get_leaving_cost(self->page) : PROF_LEAVING_IS_FREE;
    if (cost == PROF_LEAVING_IS_FREE)
        return FALSE;
    self->leave = leave;

    /* Unpause, so that a save covers the whole run. */
    GActionGroup *actions = prof_session_page_get_actions(self->page);
    g_action_group_change_action_state(actions, "pause", g_variant_new_boolean(FALSE));
    gboolean stops = cost == PROF_LEAVING_STOPS_THE_PROGRAM;
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(
        GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))),
        stops ? _("Stop the Program?") : _("Save a Snapshot?"),
        stops ? _("Leaving stops the program, and its figures will be lost unless they are saved.")
        : cost == PROF_LEAVING_MAY_LOSE_THE_FIGURES
            ? _("The connection is lost, so these figures may be the only copy.")
            : _("The program has ended, so its figures will be lost unless they are saved.")));
    adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "discard",
                                     stops ? _("S_top") : _("_Discard"), "save", _("_Save…"), NULL);
    enable_save_response(dialog, NULL, g_action_group_get_action_enabled(actions, "save-whole"));
    g_signal_connect_object(actions, "action-enabled-changed::save-whole",
                            G_CALLBACK(enable_save_response), dialog, G_CONNECT_SWAPPED);
    adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "save");
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_leave_response), self,
                            G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
    return TRUE;
}

ProfSessionPage *prof_tab_get_page(ProfTab *self)
{
    return self->page;
}

const char *prof_tab_get_program(ProfTab *self)
{
    return self->program;
}

const char *prof_tab_get_ending(ProfTab *self)
{
    return self->ending;
}

static void prof_tab_dispose(GObject *object)
{
    ProfTab *self = PROF_TAB(object);
    stop_launched_program(self);
    self->page = NULL;
    g_clear_object(&self->link);
    g_clear_pointer(&self->program, g_free);
    G_OBJECT_CLASS(prof_tab_parent_class)->dispose(object);
}

static void prof_tab_class_init(ProfTabClass *class)
{
    G_OBJECT_CLASS(class)->dispose = prof_tab_dispose;
    changed_signal = g_signal_new("changed", PROF_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 0);
}

static void prof_tab_init(ProfTab *self)
{
    prof_tab_show_programs(self);
}

ProfTab *prof_tab_new(void)
{
    return g_object_new(PROF_TYPE_TAB, NULL);
}
