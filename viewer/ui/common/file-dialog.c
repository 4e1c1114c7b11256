#include "ui/common/file-dialog.h"

#include "ui/common/messages.h"

#include <glib/gi18n.h>

typedef struct {
    ProfFileRequest request;
    GtkWidget *widget;
    GtkFileChooserNative *chooser;
    ProfJob *job;
    char *path;
} FileTask;

static void finish(FileTask *file_task, gboolean succeeded)
{
    g_autofree char *name = succeeded ? g_filename_display_basename(file_task->path) : NULL;
    prof_job_finish(file_task->job);
    file_task->request.finish(file_task->widget, name, file_task->request.data);
    g_clear_object(&file_task->request.session);
    g_object_unref(file_task->widget);
    g_object_unref(file_task->chooser);
    prof_job_unref(file_task->job);
    g_free(file_task->path);
    g_free(file_task);
}

static void work_in_thread(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                           GCancellable *cancellable G_GNUC_UNUSED)
{
    const FileTask *file_task = data;
    GError *error = NULL;
    if (!file_task->path)
        g_task_return_new_error(task, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "%s",
                                _("The file must be in a local or mounted folder"));
    else if (file_task->request.work(file_task->path, file_task->request.data, file_task->job,
                                     &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void on_work_done(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    FileTask *file_task = data;
    g_autoptr(GError) error = NULL;
    if (!g_task_propagate_boolean(G_TASK(result), &error))
        prof_show_error(file_task->widget, file_task->request.error_heading, error);
    finish(file_task, !error);
    g_application_release(g_application_get_default());
}

static void on_response(GtkFileChooser *chooser, int response, FileTask *file_task)
{
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
    if (!file) {
        finish(file_task, FALSE);
        return;
    }
    file_task->path = g_file_get_path(file);
    if (file_task->request.session)
        prof_session_start_job(file_task->request.session, file_task->job);
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_work_done, file_task);
    g_task_set_task_data(task, file_task, NULL);
    g_application_hold(g_application_get_default());
    g_task_run_in_thread(task, work_in_thread);
}

static char *suggest_name(const ProfFileRequest *request)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *timestamp = g_date_time_format(now, "%Y-%m-%d-%H%M%S");
    return g_strdelimit(g_strdup_printf("%s-%s.%s", request->stem, timestamp, request->suffix),
                        "/\n\t", '_');
}

void prof_file_dialog_run(GtkWidget *widget, const ProfFileRequest *request)
{
    FileTask *file_task = g_new(FileTask, 1);
    *file_task =
        (FileTask){.request = *request,
                   .widget = g_object_ref(widget),
                   .chooser = gtk_file_chooser_native_new(
                       request->title, GTK_WINDOW(gtk_widget_get_root(widget)),
                       request->stem ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN,
                       NULL, NULL),
                   .job = prof_job_new(request->job_title)};
    if (request->session)
        g_object_ref(request->session);

    GtkFileChooser *chooser = GTK_FILE_CHOOSER(file_task->chooser);
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    gtk_file_filter_set_name(filter, request->filter_name);
    gtk_file_filter_add_suffix(filter, request->suffix);
    if (request->other_suffix)
        gtk_file_filter_add_suffix(filter, request->other_suffix);
    gtk_file_chooser_add_filter(chooser, filter);
    if (request->stem) {
        g_autofree char *name = suggest_name(request);
        gtk_file_chooser_set_current_name(chooser, name);
    }
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    g_signal_connect(chooser, "response", G_CALLBACK(on_response), file_task);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}
