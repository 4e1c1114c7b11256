#include "ui/app/launch-dialog.h"

#include "core/base/display-format.h"
#include "core/launch/child.h"
#include "core/launch/recent-commands.h"
#include "ui/common/labels.h"

#include <glib/gi18n.h>

#define WIDTH 600
#define HEIGHT 450
#define HEIGHT_WITH_RECENT 680

struct _ProfLaunchDialog {
    AdwWindow parent_instance;
    GtkEditable *program, *arguments, *folder;
    AdwPreferencesGroup *command_group;
    GtkSwitch *switches[sizeof(ProfFeatures) * CHAR_BIT]; /* as in prof_features */
    GtkLabel *problem;
    GtkWidget *launch_button, *recent_group;
    GtkListBox *recent;
    GtkFileChooserNative *chooser;

    /* (nullable) The recent command that fills the entries, until the user edits them. It is
     * launched in place of their text, since entries cannot hold bytes that are not UTF-8. */
    ProfCommandLine *chosen_recent;
};

G_DEFINE_FINAL_TYPE(ProfLaunchDialog, prof_launch_dialog, ADW_TYPE_WINDOW)

static guint launched_signal;

static void set_text(GtkEditable *entry, const char *bytes)
{
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    gtk_editable_set_text(entry, text);
}

static ProfFeatures read_switches(ProfLaunchDialog *self)
{
    ProfFeatures features = 0;
    for (const ProfFeature *each = prof_features; each->name; each++)
        if (gtk_switch_get_active(self->switches[each - prof_features]))
            features |= prof_feature_bit(each);
    return features;
}

static void on_switched(ProfLaunchDialog *self)
{
    ProfFeatures features = read_switches(self);
    for (const ProfFeature *each = prof_features; each->name; each++)
        gtk_widget_set_sensitive(
            gtk_widget_get_ancestor(GTK_WIDGET(self->switches[each - prof_features]),
                                    ADW_TYPE_ACTION_ROW),
            !(each->needs & ~features));
}

static void set_switches(ProfLaunchDialog *self, ProfFeatures features)
{
    for (const ProfFeature *each = prof_features; each->name; each++)
        gtk_switch_set_active(self->switches[each - prof_features],
                              (features & prof_feature_bit(each)) != 0);
    on_switched(self);
}

static void add_switch(ProfLaunchDialog *self, const ProfFeature *feature, AdwExpanderRow *adapters)
{
    GtkWidget *toggle = g_object_new(GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL);
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", _(feature->title), "subtitle",
                                  _(feature->summary), "activatable-widget", toggle, NULL);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row), toggle);
    if (feature->is_adapter)
        adw_expander_row_add_row(adapters, row);
    else
        adw_preferences_group_add(self->command_group, row);
    self->switches[feature - prof_features] = GTK_SWITCH(toggle);
    g_signal_connect_swapped(toggle, "notify::active", G_CALLBACK(on_switched), self);
}

static void fill_in(ProfLaunchDialog *self, const ProfCommandLine *command)
{
    const char *const *words = (const char *const *)command->arguments;
    g_autofree char *program = prof_join_words((const char *[]){words[0], NULL});
    g_autofree char *arguments = prof_join_words(words + 1);
    set_text(self->program, program);
    set_text(self->arguments, arguments);
    set_text(self->folder, command->folder);
    set_switches(self, command->features);
    g_clear_pointer(&self->chosen_recent, prof_command_line_free);
    self->chosen_recent = prof_command_line_copy(command);
}

static ProfCommandLine *read_command(ProfLaunchDialog *self, GError **error)
{
    ProfFeatures features = prof_features_in_effect(read_switches(self));
    if (self->chosen_recent)
        return prof_command_line_new((const char *const *)self->chosen_recent->arguments,
                                     self->chosen_recent->folder, features);
    return prof_command_line_parse(gtk_editable_get_text(self->program),
                                   gtk_editable_get_text(self->arguments),
                                   gtk_editable_get_text(self->folder), features, error);
}

static void on_launch(ProfLaunchDialog *self)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ProfCommandLine) command = read_command(self, &error);
    g_autoptr(ProfChild) child = command ? prof_child_start(command, FALSE, &error) : NULL;
    if (error) {
        g_autofree char *problem = prof_dup_printable(error->message);
        gtk_label_set_text(self->problem, problem);
        gtk_widget_set_visible(GTK_WIDGET(self->problem), TRUE);
        return;
    }
    g_signal_emit(self, launched_signal, 0, child);
    gtk_window_close(GTK_WINDOW(self));
}

static void on_changed(ProfLaunchDialog *self)
{
    g_clear_pointer(&self->chosen_recent, prof_command_line_free);
    gtk_widget_set_visible(GTK_WIDGET(self->problem), FALSE);
    gtk_widget_set_sensitive(self->launch_button, *gtk_editable_get_text(self->program) != '\0');
}

static void on_chosen(ProfLaunchDialog *self, int response)
{
    g_autoptr(GtkFileChooserNative) native = g_steal_pointer(&self->chooser);
    GtkFileChooser *chooser = GTK_FILE_CHOOSER(native);
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
    gboolean is_program = gtk_file_chooser_get_action(chooser) == GTK_FILE_CHOOSER_ACTION_OPEN;
    if (file && g_file_peek_path(file))
        set_text(is_program ? self->program : self->folder, g_file_peek_path(file));
}

static void choose(ProfLaunchDialog *self, const char *title, GtkFileChooserAction action)
{
    if (self->chooser)
        return;
    self->chooser =
        gtk_file_chooser_native_new(title, GTK_WINDOW(self), action, _("_Select"), NULL);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
    g_signal_connect_object(self->chooser, "response", G_CALLBACK(on_chosen), self,
                            G_CONNECT_SWAPPED);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

static void on_choose_program(ProfLaunchDialog *self)
{
    choose(self, _("Select a Program"), GTK_FILE_CHOOSER_ACTION_OPEN);
}

static void on_choose_folder(ProfLaunchDialog *self)
{
    choose(self, _("Select a Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER);
}

static void on_recent_activated(ProfLaunchDialog *self, GObject *row)
{
    fill_in(self, g_object_get_data(row, "command"));
    gtk_widget_grab_focus(self->launch_button);
}

static void on_forget(GtkWidget *row)
{
    ProfLaunchDialog *self = PROF_LAUNCH_DIALOG(gtk_widget_get_root(row));
    prof_recent_commands_remove(g_object_get_data(G_OBJECT(row), "command"));
    gtk_widget_grab_focus(GTK_WIDGET(self->program));
    gtk_list_box_remove(self->recent, row);
    gtk_widget_set_visible(self->recent_group,
                           gtk_list_box_get_row_at_index(self->recent, 0) != NULL);
}

static void add_recent(ProfLaunchDialog *self, const ProfCommandLine *command)
{
    g_autofree char *words = prof_join_words((const char *const *)command->arguments);
    g_autofree char *title = prof_dup_markup(words), *subtitle = prof_dup_markup(command->folder);
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "title-lines", 1, "subtitle",
                                  subtitle, "subtitle-lines", 1, "activatable", TRUE, NULL);
    g_object_set_data_full(G_OBJECT(row), "command", prof_command_line_copy(command),
                           (GDestroyNotify)prof_command_line_free);
    GtkWidget *forget =
        g_object_new(GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "tooltip-text",
                     _("Forget"), "valign", GTK_ALIGN_CENTER, "has-frame", FALSE, NULL);
    g_signal_connect_swapped(forget, "clicked", G_CALLBACK(on_forget), row);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row), forget);
    gtk_list_box_append(self->recent, row);
}

static void prof_launch_dialog_finalize(GObject *object)
{
    g_clear_object(&PROF_LAUNCH_DIALOG(object)->chooser);
    g_clear_pointer(&PROF_LAUNCH_DIALOG(object)->chosen_recent, prof_command_line_free);
    G_OBJECT_CLASS(prof_launch_dialog_parent_class)->finalize(object);
}

static void prof_launch_dialog_class_init(ProfLaunchDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = prof_launch_dialog_finalize;
    launched_signal = g_signal_new("launched", PROF_TYPE_LAUNCH_DIALOG, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 1, PROF_TYPE_CHILD);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/libprof/ProfViewer/app/launch-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfLaunchDialog, program);
    gtk_widget_class_bind_template_child(widget_class, ProfLaunchDialog, arguments);
    gtk_widget_class_bind_template_child(widget_class, ProfLaunchDialog, folder);
    gtk_widget_class_bind_template_child(widget_class, ProfLaunchDialog, command_group);
    gtk_widget_class_bind_template_child(widget_class, ProfLaunchDialog, problem);
    gtk_widget_class_bind_template_child(widget_class, ProfLaunchDialog, launch_button);
    gtk_widget_class_bind_template_child(widget_class, ProfLaunchDialog, recent_group);
    gtk_widget_class_bind_template_child(widget_class, ProfLaunchDialog, recent);
    gtk_widget_class_bind_template_callback(widget_class, on_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_choose_folder);
    gtk_widget_class_bind_template_callback(widget_class, on_choose_program);
    gtk_widget_class_bind_template_callback(widget_class, on_launch);
    gtk_widget_class_bind_template_callback(widget_class, on_recent_activated);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void prof_launch_dialog_init(ProfLaunchDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    GtkWidget *adapters =
        g_object_new(ADW_TYPE_EXPANDER_ROW, "title", _("NVTX, Kokkos, OpenMP and MPI"), NULL);
    for (const ProfFeature *each = prof_features; each->name; each++)
        add_switch(self, each, ADW_EXPANDER_ROW(adapters));
    adw_preferences_group_add(self->command_group, adapters);
    set_switches(self, prof_features_default());

    g_autoptr(GPtrArray) recent = prof_recent_commands_load();
    for (guint i = 0; i < recent->len; i++)
        add_recent(self, recent->pdata[i]);
    gtk_widget_set_visible(self->recent_group, recent->len > 0);
    gtk_window_set_default_size(GTK_WINDOW(self), WIDTH, recent->len ? HEIGHT_WITH_RECENT : HEIGHT);

    g_autofree char *here = g_get_current_dir();
    set_text(self->folder, here);
    gtk_widget_grab_focus(GTK_WIDGET(self->program));
}

GtkWindow *prof_launch_dialog_new(GtkWindow *parent)
{
    return g_object_new(PROF_TYPE_LAUNCH_DIALOG, "transient-for", parent, NULL);
}
