#include "ui/common/file-dialog.h"

#include "ui/common/messages.h"

#include <glib/gi18n.h>

typedef struct {
    ProfFileRequest request;
    GtkWidget *widget;
    GtkFileChooserNative *chooser;
    ProfJob *job;
    char *path;
} Errand;

static void finish(Errand *errand, gboolean succeeded)
{
    g_autofree char *name = succeeded ? g_filename_display_basename(errand->path) : NULL;
    prof_job_finish(errand->job);
    errand->request.finish(errand->widget, name, errand->request.data);
    g_clear_object(&errand->request.session);
    g_object_unref(errand->widget);
    g_object_unref(errand->chooser);
    prof_job_unref(errand->job);
    g_free(errand->path);
    g_free(errand);
}

static void work(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                 GCancellable *cancellable G_GNUC_UNUSED)
{
    const Errand *errand = data;
    GError *error = NULL;
    if (!errand->path)
        g_task_return_new_error(task, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "%s",
                                _("The file must be in a local or mounted folder"));
    else if (errand->request.work(errand->path, errand->request.data, errand->job, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void on_worked(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    Errand *errand = data;
    g_autoptr(GError) error = NULL;
    if (!g_task_propagate_boolean(G_TASK(result), &error))
        prof_show_error(errand->widget, errand->request.failure, error);
    finish(errand, !error);
    g_application_release(g_application_get_default());
}

static void on_response(GtkFileChooser *chooser, int response, Errand *errand)
{
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
    if (!file) {
        finish(errand, FALSE);
        return;
    }
    errand->path = g_file_get_path(file);
    if (errand->request.session)
        prof_session_start_job(errand->request.session, errand->job);
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_worked, errand);
    g_task_set_task_data(task, errand, NULL);
    g_application_hold(g_application_get_default());
    g_task_run_in_thread(task, work);
}

static char *suggest_name(const ProfFileRequest *request)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *timestamp = g_date_time_format(now, "%Y-%m-%d-%H%M%S");
    return g_strdelimit(g_strdup_printf("%s-%s.%s", request->stem, timestamp, request->ending),
                        "/\n\t", '_');
}

void prof_file_dialog_run(GtkWidget *widget, const ProfFileRequest *request)
{
    Errand *errand = g_new(Errand, 1);
    *errand =
        (Errand){.request = *request,
                 .widget = g_object_ref(widget),
                 .chooser = gtk_file_chooser_native_new(
                     request->title, GTK_WINDOW(gtk_widget_get_root(widget)),
                     request->stem ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN,
                     NULL, NULL),
                 .job = prof_job_new(request->doing)};
    if (request->session)
        g_object_ref(request->session);

    GtkFileChooser *chooser = GTK_FILE_CHOOSER(errand->chooser);
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    gtk_file_filter_set_name(filter, request->kind);
    gtk_file_filter_add_suffix(filter, request->ending);
    if (request->other_ending)
        gtk_file_filter_add_suffix(filter, request->other_ending);
    gtk_file_chooser_add_filter(chooser, filter);
    if (request->stem) {
        g_autofree char *name = suggest_name(request);
        gtk_file_chooser_set_current_name(chooser, name);
    }
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    g_signal_connect(chooser, "response", G_CALLBACK(on_response), errand);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}
