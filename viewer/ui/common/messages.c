#include "ui/common/messages.h"

#include "core/base/display-format.h"
#include "ui/common/labels.h"

#include <glib/gi18n.h>

static void forget_toast(GObject *overlay)
{
    g_object_set_data(overlay, "toast", NULL);
}

/* libadwaita 1.2 frees a toast once it has faded out, and crashes if the animation that slides it
 * in ends after that. The next toast, the close button or the timeout can all come that early, so
 * before 1.5, which is known to be safe, a toast appears without sliding. */
static void add_toast(GtkWidget *overlay, AdwToast *toast)
{
    GtkSettings *settings = gtk_widget_get_settings(overlay);
    gboolean is_unsafe = adw_get_major_version() == 1 && adw_get_minor_version() < 5 &&
                         adw_get_enable_animations(overlay);
    if (is_unsafe)
        g_object_set(settings, "gtk-enable-animations", FALSE, NULL);
    adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(overlay), toast);
    if (is_unsafe)
        gtk_settings_reset_property(settings, "gtk-enable-animations");
}

void prof_show_toast(gpointer widget, const char *format, ...)
{
    GtkWidget *overlay = gtk_widget_get_ancestor(widget, ADW_TYPE_TOAST_OVERLAY);
    if (!overlay)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *markup = prof_dup_markup(text);

    /* A new toast is about what the user has just done, so it replaces the last one rather than
     * queueing behind it. */
    AdwToast *toast = adw_toast_new(markup), *last = g_object_get_data(G_OBJECT(overlay), "toast");
    if (last)
        adw_toast_dismiss(last);
    g_signal_connect_object(toast, "dismissed", G_CALLBACK(forget_toast), overlay,
                            G_CONNECT_SWAPPED);
    g_object_set_data(G_OBJECT(overlay), "toast", toast);
    add_toast(overlay, toast);
}

void prof_show_error(gpointer widget, const char *heading, const GError *error)
{
    if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        prof_show_warning(widget, heading, error->message);
}

void prof_show_warning(gpointer widget, const char *heading, const char *text)
{
    g_autofree char *cause = prof_dup_printable(text);
    GtkWidget *dialog =
        adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(widget)), heading, cause);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    gtk_window_present(GTK_WINDOW(dialog));
}
