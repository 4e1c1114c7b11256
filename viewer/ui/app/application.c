#include "ui/app/application.h"

#include "core/discovery/source-lookup.h"
#include "core/remote/link.h"
#include "core/source/attached-source.h"
#include "core/source/file-source.h"
#include "snapshot/text/safe-text.h"
#include "ui/app/open-actions.h"
#include "ui/app/preferences.h"
#include "ui/app/window.h"
#include "ui/common/sandbox.h"
#include "ui/common/settings.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

#define EXIT_BAD_INPUT 2
#define APPLICATION_ID "org.libprof.ProfViewer"

static void show_about(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                       gpointer application)
{
    adw_show_about_window(gtk_application_get_active_window(application), "application-name",
                          g_get_application_name(), "application-icon", APPLICATION_ID, "version",
                          PROF_VERSION, "comments",
                          _("Watch C, C++ and OpenCL programs as they run"), "license-type",
                          GTK_LICENSE_MIT_X11,
                          /* Translators: who or what made this translation. */
                          "translator-credits", _("translator-credits"), NULL);
}

static void show_preferences(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                             gpointer application)
{
    prof_preferences_show(gtk_application_get_active_window(application));
}

static void apply_color_scheme(AdwStyleManager *styles)
{
    g_autofree char *scheme = g_settings_get_string(prof_settings(), "color-scheme");
    adw_style_manager_set_color_scheme(styles,
                                       g_str_equal(scheme, "dark")    ? ADW_COLOR_SCHEME_FORCE_DARK
                                       : g_str_equal(scheme, "light") ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                                      : ADW_COLOR_SCHEME_DEFAULT);
}

static void quit(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                 gpointer application)
{
    /* Not g_application_quit(), which would cut a save short. */
    g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(application));
    for (GList *window = windows; window; window = window->next)
        gtk_window_close(window->data);
}

/* Exits through the main loop, since dying at once would leave a launched program's recording
 * behind. */
static gboolean on_signal(gpointer application)
{
    for (GList *windows; (windows = gtk_application_get_windows(application));)
        gtk_window_destroy(windows->data);
    return G_SOURCE_CONTINUE;
}

static void on_startup(GtkApplication *application)
{
    static const GActionEntry actions[] = {
        {.name = "about", .activate = show_about},
        {.name = "preferences", .activate = show_preferences},
        {.name = "quit", .activate = quit},
    };
    static const char *const shortcuts[][2] = {
        {"app.preferences", "<Control>comma"},
        {"app.quit", "<Control>q"},
        {"session.baseline-file", "<Control><Shift>o"},
        {"session.baseline-now", "<Control>b"},
        {"session.edit-source", "<Control>u"},
        {"session.export", "<Control>e"},
        {"session.find(-1)", "<Control><Shift>g"},
        {"session.find(1)", "<Control>g"},
        {"session.mark", "<Control>m"},
        {"session.page::kernels", "<Alt>2"},
        {"session.page::output", "<Alt>4"},
        {"session.page::overview", "<Alt>1"},
        {"session.page::source", "<Alt>5"},
        {"session.page::summary", "<Alt>0"},
        {"session.page::timeline", "<Alt>3"},
        {"session.pause", "<Control>p"},
        {"session.rerun", "<Control>r"},
        {"session.save", "<Control>s"},
        {"session.save-prof", "<Control><Shift>s"},
        {"session.show-max", "<Control>j"},
        {"session.start-search", "<Control>f"},
        {"session.stop", "<Control>period"},
        {"win.close-tab", "<Control>w"},
        {"win.details", "F9"},
        {"win.go-back", "<Alt>Left"},
        {"win.launch", "<Control>l"},
        {"win.new-tab", "<Control>t"},
        {"win.open", "<Control>o"},
    };
    gtk_window_set_default_icon_name(APPLICATION_ID);
    static const char *const switches[] = {"logarithmic", "one-scale", "without-first-calls"};
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++) {
        g_autoptr(GAction) action = g_settings_create_action(prof_settings(), switches[i]);
        g_action_map_add_action(G_ACTION_MAP(application), action);
    }
    prof_settings_watch("color-scheme", G_CALLBACK(apply_color_scheme),
                        adw_style_manager_get_default());
    apply_color_scheme(adw_style_manager_get_default());
    g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions),
                                    application);
    for (size_t i = 0; i < G_N_ELEMENTS(shortcuts); i++)
        gtk_application_set_accels_for_action(application, shortcuts[i][0],
                                              (const char *[]){shortcuts[i][1], NULL});
}

static int report_bad_input(const char *message)
{
    fputs("prof-viewer: ", stderr);
    prof_text_write_printable(stderr, message);
    fputc('\n', stderr);
    return EXIT_BAD_INPUT;
}

/* What the command line asked for. */
typedef struct {
    GStrv command; /* after "--" */
    ProfFeatures features;
    gboolean samples_sources;
    GPtrArray *sessions, *files;
    ProfLink *link;
    GStrv remote_sources;
    char *forbidden_via; /* the --via command, if a sandbox rules it out */
    int status;
} Request;

static gboolean add_source(Request *request, const char *source, GError **error)
{
    if (request->samples_sources) {
        ProfSource *sampled = prof_attached_source_new_sampled(source, error);
        if (sampled)
            g_ptr_array_add(request->sessions, prof_session_new(sampled));
        return sampled != NULL;
    }
    g_autofree char *path = prof_lookup_resolve(source, error);
    if (!path || !prof_is_segment_path(path))
        return path && prof_lookup_add_paths(source, request->files, error);
    ProfSession *session = prof_session_attach(path, error);
    if (session)
        g_ptr_array_add(request->sessions, session);
    return session != NULL;
}

/* Each SOURCE is resolved before a window opens, so that a bad one is an error in the terminal.
 * Errors inside a file are shown in the window, since a file manager has no terminal. */
static int on_local_options(GApplication *application G_GNUC_UNUSED, GVariantDict *options,
                            Request *request)
{
    if (g_variant_dict_contains(options, "version")) {
        puts("prof-viewer " PROF_VERSION);
        return EXIT_SUCCESS;
    }
    if (!prof_settings())
        return report_bad_input(
            _("The settings’ schema is missing. Install the viewer again, and run "
              "glib-compile-schemas on its share/glib-2.0/schemas."));
    g_autoptr(GError) error = NULL;
    g_autofree const char **with = NULL, **without = NULL;
    g_variant_dict_lookup(options, "with", "^a&ay", &with);
    g_variant_dict_lookup(options, "without", "^a&ay", &without);
    gboolean no_opencl = g_variant_dict_contains(options, "no-opencl");
    if (!prof_features_parse(with, without, no_opencl, &request->features, &error))
        return report_bad_input(error->message);
    request->samples_sources = !request->command && with && !with[1] &&
                               g_str_equal(*with, "samples") &&
                               g_variant_dict_contains(options, G_OPTION_REMAINING) &&
                               !g_variant_dict_contains(options, "via");
    if (request->command ? !*request->command
                         : (with && !request->samples_sources) || without || no_opencl)
        return report_bad_input(_("There is no command to launch: prof-viewer -- COMMAND…"));

    g_autofree const char **sources = NULL;
    g_variant_dict_lookup(options, G_OPTION_REMAINING, "^a&ay", &sources);
    const char *via;
    if (g_variant_dict_lookup(options, "via", "^&ay", &via)) {
        if (request->command)
            return report_bad_input(
                _("--via cannot launch a command. Start it there, and it will be listed."));
        if (prof_is_sandboxed()) {
            request->forbidden_via = g_strdup(via);
            return -1;
        }
        request->remote_sources = g_strdupv((GStrv)sources);
        return (request->link = prof_link_new(via, &error)) ? -1 : report_bad_input(error->message);
    }
    for (const char **source = sources; source && *source; source++)
        if (!add_source(request, *source, &error))
            return report_bad_input(error->message);
    return -1;
}

/* The command is not started earlier, because only here is it certain that there is a display. */
static void on_activate(GtkApplication *application, Request *request)
{
    g_autoptr(ProfChild) child = NULL;
    if (request->command && !prof_is_sandboxed()) {
        g_autoptr(GError) error = NULL;
        g_autoptr(ProfCommandLine) command =
            prof_command_line_new((const char *const *)request->command, NULL, request->features);
        if (!(child = prof_child_start(command, TRUE, &error))) {
            request->status = report_bad_input(error->message);
            return;
        }
    }
    ProfWindow *window = prof_application_add_window(application);
    for (guint i = 0; i < request->sessions->len; i++)
        prof_window_show_session(window, request->sessions->pdata[i]);
    if (request->files->len > 0) {
        g_autoptr(ProfSession) session = prof_session_new(prof_file_source_new(request->files));
        prof_window_show_session(window, session);
    }
    if (request->link)
        prof_open_link(window, request->link, (const char *const *)request->remote_sources);
    g_clear_object(&request->link);
    if (child)
        prof_window_show_child(window, child);
    gtk_window_present(GTK_WINDOW(window));
    if (request->command && !child)
        prof_sandbox_explain_launching(GTK_WINDOW(window), (const char *const *)request->command);
    if (request->forbidden_via)
        prof_sandbox_explain_connecting(GTK_WINDOW(window), request->forbidden_via);
    g_ptr_array_set_size(request->sessions, 0);
    request->command = NULL;
}

GtkApplication *prof_application_new(void)
{
    g_set_application_name(_("Prof Viewer"));
    /* Not unique: each viewer watches the folder that its own PROF_DIR names. */
    AdwApplication *application = adw_application_new(APPLICATION_ID, G_APPLICATION_NON_UNIQUE);
    g_signal_connect_after(application, "startup", G_CALLBACK(on_startup), NULL);
    return GTK_APPLICATION(application);
}

int prof_application_run(int argc, char **argv)
{
    g_autofree char *names = prof_features_dup_names(G_MAXUINT);
    g_autofree char *with_help =
        g_strdup_printf(_("Record these of the command, separated by commas: %s"), names);
    const GOptionEntry options[] = {
        {"with", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, with_help, _("LIST")},
        {"without", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, _("Do not record these"), _("LIST")},
        {"no-opencl", 0, 0, G_OPTION_ARG_NONE, NULL,
         _("Do not capture the command’s OpenCL with the layer"), NULL},
        {"via", 0, 0, G_OPTION_ARG_FILENAME, NULL,
         _("List the programs wherever that leads, such as “ssh node7”"), _("COMMAND")},
        {"version", 0, 0, G_OPTION_ARG_NONE, NULL, _("Print the version"), NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL,
         _("[SOURCE…] [-- COMMAND…]")},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GPtrArray) sessions = g_ptr_array_new_with_free_func(g_object_unref);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    Request request = {.sessions = sessions, .files = files};
    int own_count = MIN(argc, 1);
    while (own_count < argc && !g_str_equal(argv[own_count], "--"))
        own_count++;
    request.command = own_count < argc ? argv + own_count + 1 : NULL;

    g_autoptr(GApplication) application = G_APPLICATION(prof_application_new());
    g_application_add_main_option_entries(application, options);
    g_application_set_option_context_summary(
        application,
        _("Watch programs that use libprof, or launch a COMMAND and capture its "
          "OpenCL.\nA SOURCE is the pid or name of a program, or a .csv, .prof or .profseg file.\n"
          "Saved files are merged. With neither, the programs are listed."));
    g_signal_connect(application, "handle-local-options", G_CALLBACK(on_local_options), &request);
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), &request);
    static const int exit_signals[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(exit_signals); i++) {
        struct sigaction inherited;
        if (sigaction(exit_signals[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            g_unix_signal_add(exit_signals[i], on_signal, application);
    }
    int status = g_application_run(application, own_count, argv);
    prof_children_remove_recordings();
    g_clear_object(&request.link);
    g_strfreev(request.remote_sources);
    g_free(request.forbidden_via);
    return status != 0 ? status : request.status;
}

ProfWindow *prof_application_add_window(GtkApplication *application)
{
    ProfWindow *window = prof_window_new(application);
    prof_open_actions_add(window);
    return window;
}
