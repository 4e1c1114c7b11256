#include "ui/code/open-editor.h"

#include "core/code/editor.h"
#include "ui/common/messages.h"
#include "ui/common/sandbox.h"
#include "ui/common/settings.h"

#include <glib/gi18n.h>

static void run_command(const char *command, const char *path, guint line, GError **error)
{
    g_auto(GStrv) words = prof_editor_command(command, path, line, error);
    GSubprocess *editor =
        words ? g_subprocess_newv((const char *const *)words, G_SUBPROCESS_FLAGS_NONE, error)
              : NULL;
    g_clear_object(&editor);
}

static void tell_line(GtkWidget *widget, guint line)
{
    prof_show_toast(widget, _("In your editor, go to line %u"), line);
}

/* Not the program for the file's own type, which could run it: a recording can name any file. */
static void run_desktop_editor(GtkWidget *widget, const char *path, guint line, GError **error)
{
    g_autoptr(GAppInfo) editor = g_app_info_get_default_for_type("text/x-csrc", FALSE);
    if (!editor) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                            _("The desktop has no text editor. Name one in Preferences."));
        return;
    }
    const char *program = g_app_info_get_executable(editor);
    g_autofree char *command = program ? prof_editor_dup_known_command(program) : NULL;
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GdkAppLaunchContext) context =
        gdk_display_get_app_launch_context(gtk_widget_get_display(widget));
    if (command)
        run_command(command, path, line, error);
    else if (g_app_info_launch(editor, &(GList){.data = file}, G_APP_LAUNCH_CONTEXT(context),
                               error))
        tell_line(widget, line);
}

/* A sandbox has no editors, and the portal that leads out of it takes no line. */
static void ask_portal(GtkWidget *widget, const char *path, guint line, GError **error)
{
    g_autofree char *uri = g_filename_to_uri(path, NULL, error);
    if (uri) {
        gtk_show_uri(GTK_WINDOW(gtk_widget_get_root(widget)), uri, GDK_CURRENT_TIME);
        tell_line(widget, line);
    }
}

void prof_open_editor(GtkWidget *widget, const char *path, guint line)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *command = g_strstrip(g_settings_get_string(prof_settings(), "editor"));
    if (prof_is_sandboxed())
        ask_portal(widget, path, line, &error);
    else if (*command)
        run_command(command, path, line, &error);
    else
        run_desktop_editor(widget, path, line, &error);
    if (error)
        prof_show_error(widget, _("Cannot Open the Editor"), error);
}
