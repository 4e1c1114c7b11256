#include "ui/application.h"

#include "core/source.h"
#include "snapshot/text.h"
#include "ui/window.h"

#include <glib/gi18n.h>

#define EXIT_BAD_INPUT 2

static void show_about(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                       gpointer application)
{
    adw_show_about_window(gtk_application_get_active_window(application), "application-name",
                          g_get_application_name(), "application-icon", "prof-flame-symbolic",
                          "version", PROF_VERSION, "comments",
                          _("Watch C, C++ and OpenCL programs as they run"), "license-type",
                          GTK_LICENSE_MIT_X11, NULL);
}

static void quit(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                 gpointer application)
{
    /* Not g_application_quit(), which would cut a save short. */
    g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(application));
    for (GList *window = windows; window; window = window->next)
        gtk_window_close(window->data);
}

static void on_startup(GtkApplication *application)
{
    static const GActionEntry actions[] = {
        {.name = "about", .activate = show_about},
        {.name = "quit", .activate = quit},
    };
    static const char *const shortcuts[][2] = {
        {"app.quit", "<Control>q"},          {"window.close", "<Control>w"},
        {"win.go-back", "<Alt>Left"},        {"session.save", "<Control>s"},
        {"session.pause", "<Control>p"},     {"session.page::overview", "<Alt>1"},
        {"session.page::kernels", "<Alt>2"},
    };
    g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions),
                                    application);
    for (size_t i = 0; i < G_N_ELEMENTS(shortcuts); i++)
        gtk_application_set_accels_for_action(application, shortcuts[i][0],
                                              (const char *[]){shortcuts[i][1], NULL});
}

static int refuse(const GError *error)
{
    fputs("prof-viewer: ", stderr);
    prof_text_write_printable(stderr, error->message);
    fputc('\n', stderr);
    return EXIT_BAD_INPUT;
}

/* Sources are opened before any window, so that a bad one is an error in the terminal. */
static int on_local_options(GApplication *application, GVariantDict *options)
{
    if (g_variant_dict_contains(options, "version")) {
        puts("prof-viewer " PROF_VERSION);
        return EXIT_SUCCESS;
    }
    g_autofree const char **sources = NULL;
    g_variant_dict_lookup(options, G_OPTION_REMAINING, "^a&ay", &sources);
    g_autoptr(GPtrArray) sessions = g_ptr_array_new_with_free_func(g_object_unref);
    for (const char **source = sources; source && *source; source++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *path = prof_source_resolve(*source, &error);
        ProfSession *session = path ? prof_session_new(path, &error) : NULL;
        if (!session)
            return refuse(error);
        g_ptr_array_add(sessions, session);
    }
    g_object_set_data_full(G_OBJECT(application), "sessions", g_steal_pointer(&sessions),
                           (GDestroyNotify)g_ptr_array_unref);
    return -1;
}

static void on_activate(GtkApplication *application)
{
    g_autoptr(GPtrArray) sessions = g_object_steal_data(G_OBJECT(application), "sessions");
    guint count = sessions ? sessions->len : 0;
    for (guint i = 0; i < MAX(count, 1); i++) {
        ProfWindow *window = prof_window_new(application);
        if (i < count)
            prof_window_show_session(window, sessions->pdata[i]);
        gtk_window_present(GTK_WINDOW(window));
    }
}

GtkApplication *prof_application_new(void)
{
    const GOptionEntry options[] = {
        {"version", 0, 0, G_OPTION_ARG_NONE, NULL, _("Print the version"), NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, _("[SOURCE…]")},
        G_OPTION_ENTRY_NULL,
    };
    g_set_application_name(_("Prof Viewer"));

    /* Not unique: each viewer watches the folder that its own PROF_DIR names. */
    GApplication *application =
        G_APPLICATION(adw_application_new("org.libprof.ProfViewer", G_APPLICATION_NON_UNIQUE));
    g_application_add_main_option_entries(application, options);
    g_application_set_option_context_summary(
        application, _("Watch programs that use libprof. A SOURCE is the pid or name of a program, "
                       "or a\n.profseg file. With none, the programs are listed."));
    g_signal_connect_after(application, "startup", G_CALLBACK(on_startup), NULL);
    g_signal_connect(application, "handle-local-options", G_CALLBACK(on_local_options), NULL);
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), NULL);
    return GTK_APPLICATION(application);
}
