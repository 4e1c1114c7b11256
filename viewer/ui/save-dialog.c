#include "ui/save-dialog.h"

#include "core/export.h"

#include <glib/gi18n.h>

typedef struct {
    ProfReading *reading;
    GtkFileChooserNative *chooser;
    char *path;
} Save;

static void save_free(gpointer data)
{
    Save *save = data;
    prof_reading_unref(save->reading);
    g_object_unref(save->chooser);
    g_free(save->path);
    g_free(save);
}

static void write_file(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                       GCancellable *cancellable G_GNUC_UNUSED)
{
    const Save *save = data;
    GError *error = NULL;
    if (!save->path)
        g_task_return_new_error(task, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "%s",
                                _("Snapshots can only be saved to a local or mounted folder"));
    else if (prof_export_save(save->reading->snapshot, prof_format_by_name("csv", NULL), save->path,
                              &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void on_written(GObject *widget, GAsyncResult *result, gpointer data)
{
    g_autoptr(GTask) task = data;
    g_autoptr(GError) error = NULL;
    const Save *save = g_task_get_task_data(task);
    g_application_release(g_application_get_default());
    if (g_task_propagate_boolean(G_TASK(result), &error)) {
        g_task_return_pointer(task, g_filename_display_basename(save->path), g_free);
        return;
    }
    GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(widget))),
                                               _("Snapshot Not Saved"), error->message);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    gtk_window_present(GTK_WINDOW(dialog));
    g_task_return_pointer(task, NULL, NULL);
}

static void on_response(GtkFileChooser *chooser, int response, gpointer data)
{
    g_autoptr(GTask) task = data;
    Save *save = g_task_get_task_data(task);
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
    if (!file) {
        g_task_return_pointer(task, NULL, NULL);
        return;
    }
    save->path = g_file_get_path(file);
    g_autoptr(GTask) writing =
        g_task_new(g_task_get_source_object(task), NULL, on_written, g_object_ref(task));
    g_task_set_task_data(writing, save, NULL);
    g_application_hold(g_application_get_default());
    g_task_run_in_thread(writing, write_file);
}

static char *suggest_name(const ProfRun *run)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *moment = g_date_time_format(now, "%Y-%m-%d-%H%M%S");
    return g_strdelimit(g_strdup_printf("%s-%s.csv", run->program, moment), "/\n\t", '_');
}

void prof_save_dialog_run(GtkWidget *widget, ProfReading *reading, GAsyncReadyCallback callback,
                          gpointer user_data)
{
    Save *save = g_new0(Save, 1);
    save->reading = prof_reading_ref(reading);
    save->chooser =
        gtk_file_chooser_native_new(_("Save Snapshot"), GTK_WINDOW(gtk_widget_get_root(widget)),
                                    GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL);
    GTask *task = g_task_new(widget, NULL, callback, user_data);
    g_task_set_task_data(task, save, save_free);

    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    gtk_file_filter_set_name(filter, _("CSV Files"));
    gtk_file_filter_add_suffix(filter, "csv");
    g_autofree char *name = suggest_name(reading->snapshot->runs);
    gtk_file_chooser_add_filter(GTK_FILE_CHOOSER(save->chooser), filter);
    gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(save->chooser), name);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(save->chooser), TRUE);
    g_signal_connect(save->chooser, "response", G_CALLBACK(on_response), task);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(save->chooser));
}

char *prof_save_dialog_finish(GAsyncResult *result)
{
    return g_task_propagate_pointer(G_TASK(result), NULL);
}
