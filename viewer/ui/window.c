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

static void on_leave_response(ProfWindow *self, const char *response)
{
    if (g_str_equal(response, "discard"))
        show_programs(self);
    else if (g_str_equal(response, "save"))
        gtk_widget_activate_action(GTK_WIDGET(self), "session.save", NULL);
}

static void go_back(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                    GVariant *parameter G_GNUC_UNUSED)
{
    ProfWindow *self = PROF_WINDOW(widget);
    if (!prof_session_page_holds_the_only_copy(self->session_page)) {
        show_programs(self);
        return;
    }
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(
        GTK_WINDOW(self), _("Save a Snapshot?"),
        _("The program has exited, so its figures cannot be opened from the list again.")));
    adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "discard", _("_Discard"),
                                     "save", _("_Save…"), NULL);
    adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "save");
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_leave_response), self,
                            G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
}

void prof_window_show_session(ProfWindow *self, ProfSession *session)
{
    show_programs(self);
    self->session_page = prof_session_page_new(session);
    g_signal_connect_object(self->session_page, "notice", G_CALLBACK(show_toast), self,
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
