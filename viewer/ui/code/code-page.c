#include "ui/code/code-page.h"

#include "core/base/display-format.h"
#include "core/code/location.h"
#include "ui/code/code-lines.h"
#include "ui/code/code-loader.h"
#include "ui/code/open-editor.h"
#include "ui/common/labels.h"
#include "ui/common/messages.h"
#include "ui/common/sandbox.h"
#include "ui/common/settings.h"

#include <glib/gi18n.h>

struct _ProfCodePage {
    GtkBox parent_instance;
    GtkStack *stack;
    AdwStatusPage *status;
    GtkWidget *choose, *next_hot;
    GtkLabel *path, *notice, *coverage;
    ProfCodeLines *lines;

    ProfSession *session;
    GtkFileChooserNative *chooser; /* (nullable) */
    char *name;                    /* (nullable) the selection's file, as it was recorded */
    guint line, hot_line;
    ProfLineSamples *samples; /* (nullable) */
    ProfLoadedCode *code;     /* (nullable) */
    GCancellable *loading;    /* (nullable) */
    gboolean wants_editor;    /* once the file has been found */
};

G_DEFINE_FINAL_TYPE(ProfCodePage, prof_code_page, GTK_TYPE_BOX)

/* The run that recorded the selection, or else the first. */
static const ProfRun *run_of_selection(ProfCodePage *self)
{
    const ProfViewNode *selection = prof_session_get_selection(self->session);
    ProfNodeFields fields = selection ? prof_node_fields(selection->node) : (ProfNodeFields){0};
    const ProfRun *run = prof_session_get_model(self->session)->whole->snapshot->runs;
    for (guint i = 0; run && run->next && fields.origin_count > 0 && i < fields.origins->run; i++)
        run = run->next;
    return run;
}

static void show_status(ProfCodePage *self, const char *title, const char *description,
                        gboolean offers_folder)
{
    g_autofree char *markup = prof_dup_markup(description);
    adw_status_page_set_title(self->status, title);
    adw_status_page_set_description(self->status, markup);
    gtk_widget_set_visible(self->choose, offers_folder);
    gtk_stack_set_visible_child_name(self->stack, "status");
    if (self->wants_editor)
        prof_show_toast(self, "%s", description);
    self->wants_editor = FALSE;
}

static void show_failure(ProfCodePage *self)
{
    const ProfLoadedCode *code = self->code;
    g_autofree char *path = code->path ? g_filename_display_name(code->path) : NULL;
    g_autofree char *description =
        path ? g_strdup_printf(_("Cannot show “%s”: %s"), path, code->refusal->message)
        : prof_is_sandboxed()
            ? g_strdup_printf(_("To read “%s”, this viewer needs you to choose its folder"),
                              self->name)
            : g_strdup_printf(_("Cannot find “%s” on this machine"), self->name);
    show_status(self, path ? _("Not a Source File") : _("File Not Found"), description, TRUE);
}

static char *describe_doubt(ProfCodePage *self)
{
    const ProfRun *run = run_of_selection(self);
    if (self->code->age == PROF_CODE_OF_OTHER_HOST && run)
        return g_strdup_printf(
            _("The program ran on “%s”. The file there may differ from this one."), run->host);
    if (self->code->age == PROF_CODE_NEWER_THAN_RUN)
        return g_strdup(
            _("This file has changed since the program started, so the lines may be wrong."));
    if (self->code->age == PROF_CODE_NEWER_THAN_PROGRAM)
        return g_strdup(_("This file is newer than the program, so the lines may be wrong."));
    if (self->line > prof_code_lines_count(self->lines))
        return g_strdup_printf(
            _("This file has no line %u, so the program was built from another."), self->line);
    return self->code->is_guess
               ? g_strdup_printf(
                     _("The program was built from “%s”, which may differ from this file."),
                     self->name)
               : g_strdup("");
}

static const char *describe_coverage(ProfCodePage *self)
{
    const ProfViewModel *model = prof_session_get_model(self->session);
    gboolean is_range = model->shown != model->whole;
    if (self->samples->is_ambiguous)
        return _("Several sampled files have this name, so no samples are shown. Select a function "
                 "to see its own.");
    if (self->samples->lines->len > 0)
        return is_range ? _("Samples in the range, of all threads and zones. A line includes the "
                            "functions that it calls.")
                        : _("Samples of all threads and zones. A line includes the functions that "
                            "it calls.");
    if (is_range)
        return _("This range has no samples by line in this file.");
    return self->samples->has_any
               ? _("No samples are in this file. It needs to be built with -g for them.")
               : _("For the time on each line, build with -g and record with samples.");
}

static void show_code(ProfCodePage *self)
{
    if (!self->code || !self->code->text)
        return;
    g_autofree char *doubt = describe_doubt(self), *printable = prof_dup_printable(doubt);
    gtk_label_set_label(self->notice, printable);
    gtk_widget_set_visible(GTK_WIDGET(self->notice), *doubt != '\0');
    gtk_label_set_label(self->coverage, describe_coverage(self));
    gtk_widget_set_visible(self->next_hot, self->samples->lines->len > 0);
    gtk_stack_set_visible_child_name(self->stack, "code");
}

static void on_loaded(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    ProfLoadedCode *code = prof_code_load_finish(result);
    if (!code)
        return;
    ProfCodePage *self = data;
    g_autoptr(ProfLoadedCode) old = self->code;
    self->code = code;
    if (!code->text) {
        prof_code_lines_set_text(self->lines, NULL);
        show_failure(self);
        return;
    }
    if (!old || !old->text || !g_str_equal(old->path, code->path) ||
        old->modified_at != code->modified_at) {
        g_autofree char *name = g_filename_display_name(code->path),
                        *path = prof_dup_printable(name);
        gtk_label_set_label(self->path, path);
        gtk_widget_set_tooltip_text(GTK_WIDGET(self->path), path);
        prof_code_lines_set_text(self->lines, code->text);
        prof_code_lines_go_to(self->lines, self->line);
    }
    show_code(self);
    if (self->wants_editor)
        prof_open_editor(GTK_WIDGET(self), code->path, self->line);
    self->wants_editor = FALSE;
}

static void cancel_loading(ProfCodePage *self)
{
    g_cancellable_cancel(self->loading);
    g_clear_object(&self->loading);
}

static void load(ProfCodePage *self)
{
    cancel_loading(self);
    const ProfRun *run = self->name ? run_of_selection(self) : NULL;
    if (!run)
        return;
    ProfChild *child = prof_session_get_child(self->session);
    self->loading = g_cancellable_new();
    prof_code_load(self->name, run, child ? prof_child_get_launch(child)->command->folder : NULL,
                   self->loading, on_loaded, self);
}

/* Returns (transfer full) (nullable) the selection's file. The samples may know it by its whole
 * path. */
static char *locate_selection(ProfCodePage *self, guint *line)
{
    const ProfViewNode *selection = prof_session_get_selection(self->session);
    g_autofree char *name =
        selection ? prof_location_parse(prof_node_fields(selection->node).location, line) : NULL;
    if (!name || g_path_is_absolute(name))
        return g_steal_pointer(&name);
    g_autoptr(ProfLineSamples) all =
        prof_line_samples_new(prof_session_get_model(self->session)->whole->snapshot, name);
    return all->file ? g_strdup(all->file) : g_steal_pointer(&name);
}

/* Returns whether the file is another one, which it then starts to load. */
static gboolean follow_selection(ProfCodePage *self)
{
    guint line = 0;
    g_autofree char *old_name = self->name;
    self->name = locate_selection(self, &line);
    g_clear_pointer(&self->samples, prof_line_samples_free);
    self->samples =
        self->name ? prof_line_samples_new(prof_session_get_model(self->session)->shown->snapshot,
                                           self->name)
                   : NULL;
    prof_code_lines_set_samples(self->lines, self->samples);

    gboolean is_other_file = g_strcmp0(self->name, old_name) != 0;
    if (is_other_file) {
        g_clear_pointer(&self->code, prof_loaded_code_free);
        prof_code_lines_set_text(self->lines, NULL);
        gtk_stack_set_visible_child_name(self->stack, "loading");
        self->hot_line = 0;
        load(self);
    } else if (line != self->line) {
        prof_code_lines_go_to(self->lines, line);
    }
    self->line = line;
    if (!self->name)
        show_status(self, _("No Source"),
                    _("Select a zone or function whose file and line are known"), FALSE);
    show_code(self);
    return is_other_file;
}

static void on_updated(ProfCodePage *self)
{
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
        follow_selection(self);
}

/* The file may have been edited while the page was hidden, or the window in the background. */
static void reload(ProfCodePage *self)
{
    if ((gtk_widget_get_mapped(GTK_WIDGET(self)) || self->wants_editor) && !follow_selection(self))
        load(self);
}

static void on_realized(ProfCodePage *self)
{
    GtkRoot *window = gtk_widget_get_root(GTK_WIDGET(self));
    g_signal_handlers_disconnect_by_func(window, reload, self);
    g_signal_connect_object(window, "notify::is-active", G_CALLBACK(reload), self,
                            G_CONNECT_SWAPPED);
}

void prof_code_page_edit(ProfCodePage *self)
{
    guint line = prof_code_lines_get_selected(self->lines);
    if (gtk_widget_get_mapped(GTK_WIDGET(self)) && line > 0) {
        prof_open_editor(GTK_WIDGET(self), self->code->path, line);
    } else {
        self->wants_editor = TRUE;
        reload(self);
    }
}

static void go_to_next_hot_line(ProfCodePage *self)
{
    self->hot_line = prof_line_samples_next_hottest(self->samples, self->hot_line,
                                                    prof_code_lines_count(self->lines));
    prof_code_lines_go_to(self->lines, self->hot_line);
}

static void on_folder_chosen(ProfCodePage *self, int response)
{
    g_autoptr(GFile) folder = response == GTK_RESPONSE_ACCEPT
                                  ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(self->chooser))
                                  : NULL;
    const char *path = folder ? g_file_peek_path(folder) : NULL;
    if (path && g_utf8_validate(path, -1, NULL))
        g_settings_set_string(prof_settings(), "source-folder", path);
    else if (folder)
        prof_show_toast(self, _("The folder must be local or mounted, with a name in UTF-8"));
}

static void choose_folder(ProfCodePage *self)
{
    g_clear_object(&self->chooser);
    self->chooser = gtk_file_chooser_native_new(_("Choose the Folder of the Source"),
                                                GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))),
                                                GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL, NULL);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
    g_signal_connect_object(self->chooser, "response", G_CALLBACK(on_folder_chosen), self,
                            G_CONNECT_SWAPPED);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

void prof_code_page_set_session(ProfCodePage *self, ProfSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_after(self, "realize", G_CALLBACK(on_realized), NULL);
    g_signal_connect_after(self, "map", G_CALLBACK(reload), NULL);
    prof_settings_watch("source-folder", G_CALLBACK(reload), self);
    g_signal_connect_object(session, "updated", G_CALLBACK(on_updated), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "selection-changed", G_CALLBACK(on_updated), self,
                            G_CONNECT_SWAPPED);
}

static void prof_code_page_dispose(GObject *object)
{
    ProfCodePage *self = PROF_CODE_PAGE(object);
    cancel_loading(self);
    g_clear_object(&self->chooser);
    G_OBJECT_CLASS(prof_code_page_parent_class)->dispose(object);
}

static void prof_code_page_finalize(GObject *object)
{
    ProfCodePage *self = PROF_CODE_PAGE(object);
    g_clear_pointer(&self->code, prof_loaded_code_free);
    g_clear_pointer(&self->samples, prof_line_samples_free);
    g_clear_object(&self->session);
    g_free(self->name);
    G_OBJECT_CLASS(prof_code_page_parent_class)->finalize(object);
}

static void prof_code_page_class_init(ProfCodePageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = prof_code_page_dispose;
    G_OBJECT_CLASS(class)->finalize = prof_code_page_finalize;
    g_type_ensure(PROF_TYPE_CODE_LINES);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/libprof/ProfViewer/code/code-page.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfCodePage, stack);
    gtk_widget_class_bind_template_child(widget_class, ProfCodePage, status);
    gtk_widget_class_bind_template_child(widget_class, ProfCodePage, choose);
    gtk_widget_class_bind_template_child(widget_class, ProfCodePage, next_hot);
    gtk_widget_class_bind_template_child(widget_class, ProfCodePage, path);
    gtk_widget_class_bind_template_child(widget_class, ProfCodePage, notice);
    gtk_widget_class_bind_template_child(widget_class, ProfCodePage, coverage);
    gtk_widget_class_bind_template_child(widget_class, ProfCodePage, lines);
    gtk_widget_class_bind_template_callback(widget_class, choose_folder);
    gtk_widget_class_bind_template_callback(widget_class, go_to_next_hot_line);
    gtk_widget_class_bind_template_callback(widget_class, prof_code_page_edit);
}

static void prof_code_page_init(ProfCodePage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
