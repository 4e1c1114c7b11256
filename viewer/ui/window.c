#include "ui/window.h"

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

static void show_programs(ProfWindow *self)
{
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

static void on_leave_response(ProfWindow *self, const char *response)
{
    void (*leave)(ProfWindow *) = self->leave;
    self->leave = g_str_equal(response, "save") ? leave : NULL;
    if (self->leave)
        gtk_widget_activate_action(GTK_WIDGET(self), "session.save", NULL);
    else if (leave && g_str_equal(response, "discard"))
        leave(self);
}

/* True if leaving would lose the figures. The user is then asked, and `leave` may follow. */
static gboolean ask_before(ProfWindow *self, void (*leave)(ProfWindow *))
{
    if (!self->session_page || !prof_session_page_holds_the_only_copy(self->session_page))
        return FALSE;
    self->leave = leave;

    /* What is saved should be the whole run. */
    g_action_group_change_action_state(prof_session_page_get_actions(self->session_page), "pause",
                                       g_variant_new_boolean(FALSE));
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(
        GTK_WINDOW(self), _("Save a Snapshot?"),
        _("The program has exited, so its figures will be lost unless they are saved.")));
    adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "discard", _("_Discard"),
                                     "save", _("_Save…"), NULL);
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

void prof_window_show_session(ProfWindow *self, ProfSession *session)
{
    show_programs(self);
    self->session_page = prof_session_page_new(session);
    g_signal_connect_object(self->session_page, "save-finished", G_CALLBACK(on_save_finished), self,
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

static void prof_window_class_init(ProfWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    GTK_WINDOW_CLASS(class)->close_request = prof_window_close_request;
    g_type_ensure(PROF_TYPE_PROGRAMS_PAGE);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/libprof/ProfViewer/window.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, ProfWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, ProfWindow, programs_page);
    gtk_widget_class_bind_template_callback(widget_class, on_program_chosen);
    gtk_widget_class_install_action(widget_class, "win.go-back", NULL, go_back);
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
