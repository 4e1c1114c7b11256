#include "ui/app/open-actions.h"

#include "core/discovery/source-lookup.h"
#include "core/source/file-source.h"
#include "core/source/remote-source.h"
#include "ui/common/messages.h"
#include "ui/common/sandbox.h"
#include "ui/common/settings.h"

#include <glib/gi18n.h>

static void show_and_unref_session(ProfWindow *window, ProfSession *session)
{
    prof_window_show_session(window, session);
    g_object_unref(session);
}

/* Each segment gets a tab, and all other files share one. */
static void open_paths(ProfWindow *window, const GPtrArray *paths)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GError) error = NULL;
        ProfSession *session = prof_is_segment_path(paths->pdata[i])
                                   ? prof_session_attach(paths->pdata[i], &error)
                                   : NULL;
        if (session)
            show_and_unref_session(window, session);
        else if (error)
            prof_show_error(window, _("File Not Opened"), error);
        else
            g_ptr_array_add(files, g_strdup(paths->pdata[i]));
    }
    if (files->len > 0)
        show_and_unref_session(window, prof_session_new(prof_file_source_new(files)));
}

static void open_files(ProfWindow *window, const GSList *files)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    for (; files && !error; files = files->next) {
        if (g_file_peek_path(files->data))
            prof_lookup_add_paths(g_file_peek_path(files->data), paths, &error);
        else
            g_set_error_literal(&error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                                _("The file must be in a local or mounted folder"));
    }
    if (error)
        prof_show_error(window, _("File Not Opened"), error);
    else
        open_paths(window, paths);
}

static gboolean on_drop(ProfWindow *window, const GValue *files)
{
    open_files(window, g_value_get_boxed(files));
    return TRUE;
}

static void on_files_chosen(GtkFileChooser *chooser, int response, ProfWindow *window)
{
    g_autoptr(GListModel) chosen =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_files(chooser) : NULL;
    GSList *files = NULL;
    for (guint i = chosen ? g_list_model_get_n_items(chosen) : 0; i-- > 0;)
        files = g_slist_prepend(files, g_list_model_get_item(chosen, i));
    open_files(window, files);
    g_slist_free_full(files, g_object_unref);
    g_object_unref(chooser);
}

static void choose_files(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED,
                         gpointer window)
{
    GtkFileChooser *chooser = GTK_FILE_CHOOSER(gtk_file_chooser_native_new(
        _("Open, or Merge Several"), window, GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL));
    g_autoptr(GtkFileFilter) ours = gtk_file_filter_new(), all = gtk_file_filter_new();
    gtk_file_filter_set_name(ours, _("Snapshots and Recordings"));
    static const char *const suffixes[] = {"csv", "tsv", "prof", "profseg", "json", "gz", "folded"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        gtk_file_filter_add_suffix(ours, suffixes[i]);
    gtk_file_filter_set_name(all, _("All Files"));
    gtk_file_filter_add_pattern(all, "*");
    gtk_file_chooser_add_filter(chooser, ours);
    gtk_file_chooser_add_filter(chooser, all);
    gtk_file_chooser_set_select_multiple(chooser, TRUE);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    g_signal_connect_object(chooser, "response", G_CALLBACK(on_files_chosen), window, 0);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

static void attach_to_sources(ProfLink *link, ProfWindow *window)
{
    if (prof_link_get_state(link) != PROF_LINK_UP)
        return;
    g_auto(GStrv) sources = g_object_steal_data(G_OBJECT(link), "sources");
    g_autoptr(GPtrArray) programs = prof_link_list_programs(link);
    for (GStrv source = sources; source && *source; source++) {
        g_autoptr(GError) error = NULL;
        const ProfProgram *program = prof_lookup_find_program(programs, *source, &error);
        g_autofree char *name = g_filename_display_name(*source);
        if (!program && !error)
            g_set_error(&error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                        _("No program there has the name or pid “%s”"), name);
        if (program)
            show_and_unref_session(window,
                                   prof_session_new(prof_remote_source_new(link, &program->run)));
        else
            prof_show_error(window, _("Program Not Found"), error);
    }
}

void prof_open_link(ProfWindow *window, ProfLink *link, const char *const *sources)
{
    prof_window_show_link(window, link);
    g_object_set_data_full(G_OBJECT(link), "sources", g_strdupv((GStrv)sources),
                           (GDestroyNotify)g_strfreev);
    g_signal_connect_object(link, "changed", G_CALLBACK(attach_to_sources), window, 0);
}

static void on_command_given(AdwMessageDialog *dialog, const char *response G_GNUC_UNUSED,
                             ProfWindow *window)
{
    g_autoptr(GError) error = NULL;
    const char *command =
        gtk_editable_get_text(GTK_EDITABLE(adw_message_dialog_get_extra_child(dialog)));
    g_autoptr(ProfLink) link = prof_link_new(command, &error);
    if (!link) {
        prof_show_error(window, _("Cannot Connect"), error);
        return;
    }
    g_settings_set_string(prof_settings(), "via", command);
    prof_open_link(window, link, NULL);
}

static void ask_for_command(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED,
                            gpointer window)
{
    if (prof_is_sandboxed()) {
        prof_sandbox_explain_connecting(window, NULL);
        return;
    }
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
        adw_message_dialog_new(window, _("Connect to Another Machine"),
                               _("Give a command that runs another one there, such as “ssh node7” "
                                 "or “docker exec -i box”. It is "
                                 "given “prof-cli stream” to run.")));
    g_autofree char *last = g_settings_get_string(prof_settings(), "via");
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", last, "placeholder-text", "ssh node7",
                                    "activates-default", TRUE, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Command"), -1);
    adw_message_dialog_set_extra_child(dialog, entry);
    adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "connect", _("C_onnect"),
                                     NULL);
    adw_message_dialog_set_response_appearance(dialog, "connect", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "connect");
    g_signal_connect_object(dialog, "response::connect", G_CALLBACK(on_command_given), window, 0);
    gtk_window_present(GTK_WINDOW(dialog));
    gtk_widget_grab_focus(entry);
}

void prof_open_actions_add(ProfWindow *window)
{
    static const GActionEntry entries[] = {{.name = "open", .activate = choose_files},
                                           {.name = "connect", .activate = ask_for_command}};
    g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), window);
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), window);
    gtk_widget_add_controller(GTK_WIDGET(window), GTK_EVENT_CONTROLLER(target));
}
