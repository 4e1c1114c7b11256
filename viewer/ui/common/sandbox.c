#include "ui/common/sandbox.h"

#include "core/base/display-format.h"
#include "core/launch/command-line.h"

#include <glib/gi18n.h>

gboolean prof_is_sandboxed(void)
{
    return g_file_test("/.flatpak-info", G_FILE_TEST_EXISTS);
}

static void copy_command(AdwMessageDialog *dialog)
{
    GtkLabel *command = GTK_LABEL(adw_message_dialog_get_extra_child(dialog));
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(dialog)),
                           gtk_label_get_text(command));
}

static void explain(GtkWindow *window, const char *heading, const char *body, char *command)
{
    g_autofree char *printable = prof_dup_printable(command);
    g_free(command);
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(window, heading, body));
    adw_message_dialog_set_extra_child(
        dialog, g_object_new(GTK_TYPE_LABEL, "label", printable, "wrap", TRUE, "wrap-mode",
                             PANGO_WRAP_WORD_CHAR, "css-classes",
                             (const char *[]){"monospace", "card", "instructions", NULL}, NULL));
    adw_message_dialog_add_responses(dialog, "close", _("_Close"), "copy", _("C_opy Command"),
                                     NULL);
    adw_message_dialog_set_default_response(dialog, "copy");
    g_signal_connect(dialog, "response::copy", G_CALLBACK(copy_command), NULL);
    gtk_window_present(GTK_WINDOW(dialog));
}

void prof_sandbox_explain_launching(GtkWindow *window, const char *const *command)
{
    g_autofree char *words = prof_join_words(command ? command : (const char *[]){"./app", NULL});
    explain(
        window, _("Start It in a Terminal"),
        _("This viewer runs in a sandbox, and cannot launch your programs. Install libprof outside "
          "it, and start the program like this. It then appears in the list, with its OpenCL "
          "commands."),
        g_strdup_printf("OPENCL_LAYERS=$(pkg-config --variable=layer libprof-opencl) %s", words));
}

void prof_sandbox_explain_connecting(GtkWindow *window, const char *command)
{
    explain(window, _("Fetch It in a Terminal"),
            _("This viewer runs in a sandbox, and cannot reach other machines. Save a recording of "
              "the program like this, with its name or pid, and open the file here. To watch it "
              "live, install the viewer without Flatpak."),
            g_strdup_printf("%s prof-cli report -f prof app > app.prof",
                            command ? command : "ssh node7"));
}
