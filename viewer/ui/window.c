#include "ui/window.h"

#include "ui/launch-dialog.h"
#include "ui/programs-page.h"
#include "ui/session-page.h"

#include <glib/gi18n.h>

struct _ProfWindow {
    AdwApplicationWindow parent_instance;
    AdwToastOverlay *toasts;
    GtkStack *pages;
    GtkWidget *programs_page;
    ProfSessionPage *session_page;
    void (*leave)(ProfWindow *self); /* what the question about saving holds up */
};

G_DEFINE_FINAL_TYPE(ProfWindow, prof_window, ADW_TYPE_APPLICATION_WINDOW)

static void show_toast(ProfWindow *self, const char *text)
{
    g_autofree char *markup = g_markup_escape_text(text, -1);
    adw_toast_overlay_add_toast(self->toasts, adw_toast_new(markup));
}

/* Nobody could reach it afterwards, since it records into a folder of the session's own. */
static void stop_launched_program(ProfWindow *self)
{
    ProfSession *session = prof_window_get_session(self);
    if (session && prof_session_get_child(session) &&
        prof_session_get_state(session) == PROF_RUN_RUNNING)
        prof_child_stop(prof_session_get_child(session));
}

static void show_programs(ProfWindow *self)
{
    stop_launched_program(self);
    gtk_stack_set_visible_child(self->pages, self->programs_page);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "session", NULL);
    if (self->session_page)
        gtk_stack_remove(self->pages, GTK_WIDGET(g_steal_pointer(&self->session_page)));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.go-back", FALSE);
    gtk_window_set_title(GTK_WINDOW(self), g_get_application_name());
}

static void destroy(ProfWindow *self)
{
    gtk_window_destroy(GTK_WINDOW(self));
}

static void on_save_finished(ProfWindow *self, const char *name)
{
    void (*leave)(ProfWindow *) = self->leave;
    self->leave = NULL;
    if (!name)
        return;
    g_autofree char *notice = g_strdup_printf(_("Saved “%s”"), name);
    show_toast(self, notice);
    if (leave)
        leave(self);
}

static void on_leave_response(ProfWindow *self, const char *response, GtkWindow *dialog)
{
    /* The dialog outlives this call, and would otherwise reach for a window that is gone. */
    gtk_window_set_transient_for(dialog, NULL);
    void (*leave)(ProfWindow *) = self->leave;
    self->leave = g_str_equal(response, "save") ? leave : NULL;
    if (self->leave)
        gtk_widget_activate_action(GTK_WIDGET(self), "session.save", NULL);
    else if (leave && g_str_equal(response, "discard"))
        leave(self);
}

static void offer_to_save(AdwMessageDialog *dialog, const char *action, gboolean enabled)
{
    adw_message_dialog_set_response_enabled(dialog, action, enabled);
}

/* True if leaving would lose the figures. The user is then asked, and `leave` may follow. */
static gboolean ask_before(ProfWindow *self, void (*leave)(ProfWindow *))
{
    ProfLeavingCost cost = self->session_page
                               ? prof_session_page_get_leaving_cost(self->session_page)
                               : PROF_LEAVING_IS_FREE;
    if (cost == PROF_LEAVING_IS_FREE)
        return FALSE;
    self->leave = leave;

    /* What is saved should be the whole run. */
    GActionGroup *actions = prof_session_page_get_actions(self->session_page);
    g_action_group_change_action_state(actions, "pause", g_variant_new_boolean(FALSE));
    gboolean stops = cost == PROF_LEAVING_STOPS_THE_PROGRAM;
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(
        GTK_WINDOW(self), stops ? _("Stop the Program?") : _("Save a Snapshot?"),
        stops ? _("Leaving stops the program, and its figures will be lost unless they are saved.")
              : _("The program has ended, so its figures will be lost unless they are saved.")));
    adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "discard",
                                     stops ? _("S_top") : _("_Discard"), "save", _("_Save…"), NULL);
    offer_to_save(dialog, "save", g_action_group_get_action_enabled(actions, "save"));
    g_signal_connect_object(actions, "action-enabled-changed::save", G_CALLBACK(offer_to_save),
                            dialog, G_CONNECT_SWAPPED);
    adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "save");
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_leave_response), self,
                            G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
    return TRUE;
}

static void go_back(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                    GVariant *parameter G_GNUC_UNUSED)
{
    if (!ask_before(PROF_WINDOW(widget), show_programs))
        show_programs(PROF_WINDOW(widget));
}

static gboolean prof_window_close_request(GtkWindow *window)
{
    return ask_before(PROF_WINDOW(window), destroy) ||
           GTK_WINDOW_CLASS(prof_window_parent_class)->close_request(window);
}

void prof_window_show_child(ProfWindow *self, ProfChild *child)
{
    prof_recent_commands_add(prof_child_get_launch(child)->command);
    g_autoptr(ProfSession) session = prof_session_new_for_child(child);
    prof_window_show_session(self, session);
}

static void on_rerun(ProfWindow *self)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ProfChild) child =
        prof_child_start_again(prof_session_get_child(prof_window_get_session(self)), &error);
    if (child)
        prof_window_show_child(self, child);
    else
        show_toast(self, error->message);
}

/* What this window shows is never given up for it. */
static void on_launched(ProfWindow *self, ProfChild *child)
{
    ProfWindow *window =
        self->session_page ? prof_window_new(gtk_window_get_application(GTK_WINDOW(self))) : self;
    prof_window_show_child(window, child);
    gtk_window_present(GTK_WINDOW(window));
}

static void launch(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                   GVariant *parameter G_GNUC_UNUSED)
{
    GtkWindow *dialog = prof_launch_dialog_new(GTK_WINDOW(widget));
    g_signal_connect_object(dialog, "launched", G_CALLBACK(on_launched), widget, G_CONNECT_SWAPPED);
    gtk_window_present(dialog);
}

void prof_window_show_session(ProfWindow *self, ProfSession *session)
{
    show_programs(self);
    self->session_page = prof_session_page_new(session);
    g_signal_connect_object(self->session_page, "save-finished", G_CALLBACK(on_save_finished), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->session_page, "rerun", G_CALLBACK(on_rerun), self,
                            G_CONNECT_SWAPPED);
    gtk_stack_add_child(self->pages, GTK_WIDGET(self->session_page));
    gtk_stack_set_visible_child(self->pages, GTK_WIDGET(self->session_page));
    gtk_widget_insert_action_group(GTK_WIDGET(self), "session",
                                   prof_session_page_get_actions(self->session_page));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.go-back", TRUE);
    prof_session_announce(session);
}

static void on_program_chosen(ProfWindow *self, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ProfSession) session = prof_session_new(path, &error);
    if (session)
        prof_window_show_session(self, session);
    else if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
        show_toast(self, _("That program has just exited"));
    else
        show_toast(self, error->message);
}

ProfSession *prof_window_get_session(ProfWindow *self)
{
    return self->session_page ? prof_session_page_get_session(self->session_page) : NULL;
}

static void prof_window_dispose(GObject *object)
{
    ProfWindow *self = PROF_WINDOW(object);
    stop_launched_program(self);
    self->session_page = NULL;
    G_OBJECT_CLASS(prof_window_parent_class)->dispose(object);
}

static void prof_window_class_init(ProfWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = prof_window_dispose;
    GTK_WINDOW_CLASS(class)->close_request = prof_window_close_request;
    g_type_ensure(PROF_TYPE_PROGRAMS_PAGE);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/libprof/ProfViewer/window.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, ProfWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, ProfWindow, programs_page);
    gtk_widget_class_bind_template_callback(widget_class, on_program_chosen);
    gtk_widget_class_install_action(widget_class, "win.go-back", NULL, go_back);
    gtk_widget_class_install_action(widget_class, "win.launch", NULL, launch);
}

static void prof_window_init(ProfWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    show_programs(self);
}

ProfWindow *prof_window_new(GtkApplication *application)
{
    return g_object_new(PROF_TYPE_WINDOW, "application", application, NULL);
}
