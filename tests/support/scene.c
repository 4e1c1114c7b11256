#include "support/scene.h"

#include "support/inspect.h"
#include "ui/app/application.h"
#include "ui/common/settings.h"

#define SETTLING_FRAMES 6

static GtkApplication *application;

void scene_init(int *argc, char ***argv)
{
    test_init(argc, argv);
    application = prof_application_new();
    g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
    g_settings_set_boolean(prof_settings(), "opens-overview", TRUE);
}

Scene scene_open(void)
{
    Scene scene = {.window = prof_application_add_window(application)};
    gtk_window_set_default_size(GTK_WINDOW(scene.window), 1280, 860);
    gtk_window_present(GTK_WINDOW(scene.window));
    return scene;
}

void scene_watch(Scene *scene, Program *program)
{
    program_await_checkpoint(program);
    g_autofree char *path = program_dup_segment_path(program);
    g_autoptr(ProfSession) session = scene->session = prof_session_attach(path, NULL);
    prof_window_show_session(scene->window, session);
    WAIT_UNTIL((scene->table = find(scene->window, has_type, "GtkColumnView")));
    settle(scene);
}

Scene scene_attach(const char *scenario, const char *settings)
{
    Scene scene = scene_open();
    scene.program = program_start(scenario, settings);
    scene_watch(&scene, scene.program);
    send_input("search --onlyvisible --name 'Prof Viewer' windowfocus --sync");
    WAIT_UNTIL(gtk_window_is_active(GTK_WINDOW(scene.window)));
    return scene;
}

void scene_clear(Scene *scene)
{
    scene->session = prof_window_get_session(scene->window);
    g_object_add_weak_pointer(G_OBJECT(scene->session), (gpointer *)&scene->session);
    gtk_window_destroy(GTK_WINDOW(scene->window));
    WAIT_UNTIL(scene->session == NULL);
    g_clear_pointer(&scene->program, program_free);
}

void send_input(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *command = g_strconcat("xdotool ", words, NULL);
    g_assert_true(g_spawn_command_line_sync(command, NULL, NULL, NULL, NULL));
}

/* With no window manager, the window is in the screen's corner. */
void point_at(gpointer widget, double across, double y)
{
    GtkNative *window = gtk_widget_get_native(widget);
    graphene_rect_t area;
    double left, top;
    g_assert_true(gtk_widget_compute_bounds(widget, GTK_WIDGET(window), &area));
    gtk_native_get_surface_transform(window, &left, &top);
    send_input("mousemove %d %d", (int)(left + area.origin.x + across * area.size.width),
               (int)(top + area.origin.y + y));
}

gboolean is_selected_row(GtkWidget *widget, gconstpointer pattern)
{
    return g_str_equal(gtk_widget_get_css_name(widget), "row") &&
           (gtk_widget_get_state_flags(widget) & GTK_STATE_FLAG_SELECTED) &&
           find(widget, has_text, pattern);
}

uint64_t count_shown(const Scene *scene, const char *name)
{
    return count_calls(prof_session_get_model(scene->session)->by_path, name);
}

void next_round(const Scene *scene)
{
    program_continue(scene->program);
    program_await_checkpoint(scene->program);
}

static gboolean count_frame(GtkWidget *widget G_GNUC_UNUSED, GdkFrameClock *clock G_GNUC_UNUSED,
                            gpointer frames)
{
    return ++*(int *)frames < SETTLING_FRAMES;
}

static gboolean has_settled(const int *frames)
{
    return *frames >= SETTLING_FRAMES;
}

void settle(const Scene *scene)
{
    guint rows;
    do {
        int frames = 0;
        rows = count_rows(scene);
        gtk_widget_add_tick_callback(GTK_WIDGET(scene->window), count_frame, &frames, NULL);
        WAIT_UNTIL(has_settled(&frames));
    } while (rows != count_rows(scene));
}

GtkSingleSelection *rows_of(const Scene *scene)
{
    return GTK_SINGLE_SELECTION(gtk_column_view_get_model(scene->table));
}

guint count_rows(const Scene *scene)
{
    return g_list_model_get_n_items(G_LIST_MODEL(rows_of(scene)));
}

ProfViewNode *select_row(const Scene *scene, guint position)
{
    gtk_single_selection_set_selected(rows_of(scene), position);
    return prof_session_get_selection(scene->session);
}

static gboolean is_file_dialog(gconstpointer window, gconstpointer unused G_GNUC_UNUSED)
{
    return !(GTK_IS_FILE_CHOOSER((gpointer)window) && gtk_widget_get_mapped((gpointer)window));
}

static GtkWidget *find_file_dialog(void)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    GList *found = g_list_find_custom(windows, NULL, is_file_dialog);
    return found ? found->data : NULL;
}

/* The dialog takes keys only some time after it appears. */
void answer_file_dialog(const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, NULL);
    WAIT_UNTIL(find_file_dialog());
    g_autofree char *title = g_strdup(gtk_window_get_title(GTK_WINDOW(find_file_dialog())));
    for (int attempt = 0; find_file_dialog(); attempt++) {
        g_assert_cmpint(attempt, <, 60);
        gint64 later = g_get_monotonic_time() + G_TIME_SPAN_SECOND / 2;
        WAIT_UNTIL(g_get_monotonic_time() > later);
        if (find_file_dialog() && attempt % 4 == 0)
            send_input("search --onlyvisible --name '^%s$' windowfocus", title);
        else if (find_file_dialog() && attempt % 4 == 1)
            send_input("key slash ctrl+a type --delay 1 '%s'", path);
        else if (find_file_dialog() && attempt % 4 == 2)
            send_input("key Return");
    }
}
