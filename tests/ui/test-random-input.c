/* Random keys, clicks, drags and scrolls in the real window, with animations on. A crash or a
 * warning fails. TEST_SEED and TEST_STEPS choose other input, and more of it. */
#include "core/source/file-source.h"
#include "support/cli.h"
#include "support/scene.h"
#include "ui/common/settings.h"

#include <prof.h>
#include <pthread.h>

#define USUAL_STEPS 80
#define STEPS_IN_A_DIALOG 6
#define DIALOG_KEYS 17 /* the first of `keys` */

/* Longer than any animation of a toast, and than the wait for a tooltip. */
#define FADE_US (700 * G_TIME_SPAN_MILLISECOND)

/* GTK 4.8 springs back 50 ms after a scroll past the end, and complains if the page has gone. */
#define OVERSHOOT_US (60 * G_TIME_SPAN_MILLISECOND)

/* clang-format off */
static const char *const keys[] = {
    "Tab", "Tab", "shift+Tab", "Up", "Down", "Down", "Left", "Right", "Home", "End", "Prior", "Next",
    "Return", "Return", "space", "Escape", "Escape", "BackSpace", "Menu", "F9", "F10", "plus",
    "minus", "a", "d", "r", "s", "w", "shift+Left", "shift+Right", "ctrl+Left", "ctrl+Right",
    "ctrl+Home", "ctrl+End", "ctrl+Tab", "alt+1", "alt+1", "alt+2", "alt+3", "alt+3", "alt+4",
    "alt+Left", "ctrl+a", "ctrl+b", "ctrl+c", "ctrl+e", "ctrl+f", "ctrl+g", "ctrl+shift+g", "ctrl+j",
    "ctrl+j", "ctrl+l", "ctrl+m", "ctrl+p", "ctrl+r", "ctrl+s", "ctrl+t", "ctrl+w", "ctrl+comma",
    "ctrl+period", "alt+5", "ctrl+u", "alt+0", "c", "p", "shift+c", "alt+Down"};
/* clang-format on */

static void *work(void *unused)
{
    prof_thread_name("worker");
    for (int i = 0; i < 50; i++) {
        PROF_SCOPE("task");
        g_usleep(200);
    }
    return unused;
}

/* Has new paths and threads all the time, and a reset now and then. */
static void keep_busy(void)
{
    prof_instrument_add("cpu_time", NULL, NULL, NULL);
    for (int frame = 1;; frame++) {
        pthread_t worker;
        pthread_create(&worker, NULL, work, NULL);
        prof_iteration();
        {
            PROF_SCOPE("frame");
            g_autofree char *name = g_strdup_printf("stage %d", frame % 40);
            prof_begin(name);
            prof_note(name);
            prof_items(3);
            prof_record("request", 1000 * (uint64_t)(frame % 17));
            prof_counter("queue", frame % 11);
            pthread_join(worker, NULL);
            prof_end(name);
        }
        if (frame % 300 == 0)
            prof_reset();
    }
}

SCENARIO(attached)
{
    prof_record("start", 1);
    checkpoint();
    keep_busy();
}

SCENARIO(launched)
{
    alarm(4);
    keep_busy();
}

typedef struct {
    Scene scene;
    GRand *dice;
    const char *const *command; /* (nullable) to launch */
    const char *path;           /* (nullable) of the file or segment to open */
    guint steps_in_dialog, keys_sent, keys_seen;
} Monkey;

static guint number_from(const char *variable, guint usual)
{
    return g_getenv(variable) ? (guint)g_ascii_strtoull(g_getenv(variable), NULL, 10) : usual;
}

static int roll(const Monkey *self, guint sides)
{
    return g_rand_int_range(self->dice, 0, (int)sides);
}

static gboolean set_flag(gpointer flag)
{
    *(gboolean *)flag = TRUE;
    return G_SOURCE_REMOVE;
}

/* Also lets idle callbacks run, as they would between two clicks of a hand on a quiet machine. */
static void run_main_loop_for(gint64 microseconds)
{
    gdk_display_sync(gdk_display_get_default());
    gint64 end = g_get_monotonic_time() + microseconds;
    gboolean is_idle = FALSE;
    g_idle_add(set_flag, &is_idle);
    WAIT_UNTIL(is_idle && g_get_monotonic_time() > end);
}

static void focus_window(ProfWindow *window)
{
    send_input("search --sync --onlyvisible --name 'Prof Viewer' windowfocus");
    WAIT_UNTIL(gtk_window_is_active(GTK_WINDOW(window)));
}

static gboolean count_key(Monkey *self)
{
    self->keys_seen++;
    return GDK_EVENT_PROPAGATE;
}

static void open_window(Monkey *self)
{
    g_set_weak_pointer(&self->scene.window, scene_open().window);
    gtk_window_set_hide_on_close(GTK_WINDOW(self->scene.window), TRUE);
    GtkEventController *counter = gtk_event_controller_key_new();
    gtk_event_controller_set_propagation_phase(counter, GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(counter, "key-pressed", G_CALLBACK(count_key), self);
    gtk_widget_add_controller(GTK_WIDGET(self->scene.window), counter);
    run_main_loop_for(3000);
    focus_window(self->scene.window);
    guint seen = self->keys_seen;
    send_input("key Shift_L");
    WAIT_UNTIL(self->keys_seen > seen);
    self->keys_seen = seen;
}

/* The viewer would exit here. Since the test goes on, a tooltip that GTK 4.8 is about to show must
 * still find its window. */
static void close_window(Monkey *self)
{
    gtk_widget_set_visible(GTK_WIDGET(self->scene.window), FALSE);
    run_main_loop_for(FADE_US);
    gtk_window_destroy(GTK_WINDOW(self->scene.window));
    WAIT_UNTIL(!self->scene.window);
}

static void open_source(const Monkey *self)
{
    g_autoptr(GError) error = NULL;
    if (self->command) {
        g_autoptr(ProfCommandLine) command = prof_command_line_new(self->command, NULL, TRUE);
        g_autoptr(ProfChild) child = prof_child_start(command, FALSE, &error);
        g_assert_no_error(error);
        prof_window_show_child(self->scene.window, child);
        return;
    }
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, g_strdup(self->path));
    g_autoptr(ProfSession) session = prof_is_segment_path(self->path)
                                         ? prof_session_attach(self->path, &error)
                                         : prof_session_new(prof_file_source_new(paths));
    g_assert_no_error(error);
    prof_window_show_session(self->scene.window, session);
}

static GtkWindow *find_dialog(void)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (const GList *each = windows; each; each = each->next)
        if (!PROF_IS_WINDOW(each->data) && gtk_widget_get_visible(each->data))
            return each->data;
    return NULL;
}

/* In any other dialog, random keys could run a command, change a file or follow a link. */
static gboolean is_harmless(GtkWindow *dialog)
{
    return ADW_IS_PREFERENCES_WINDOW(dialog) ||
           (ADW_IS_MESSAGE_DIALOG(dialog) &&
            !adw_message_dialog_get_extra_child(ADW_MESSAGE_DIALOG(dialog)));
}

static void collect_leaves(GtkWidget *widget, GPtrArray *leaves)
{
    guint before = leaves->len;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        if (gtk_widget_get_mapped(child))
            collect_leaves(child, leaves);
    if (leaves->len == before)
        g_ptr_array_add(leaves, widget);
}

static gboolean is_popover(GtkWidget *widget, gconstpointer unused G_GNUC_UNUSED)
{
    return GTK_IS_POPOVER(widget);
}

/* Half of the time anywhere, which favours the charts. Otherwise on some widget, however small,
 * and in the open menu if there is one. */
static graphene_point_t choose_point(const Monkey *self)
{
    GtkWidget *window = GTK_WIDGET(self->scene.window), *widget = window;
    GtkWidget *menu = find(window, is_popover, NULL);
    if (roll(self, menu ? 5 : 2) > 0) {
        g_autoptr(GPtrArray) leaves = g_ptr_array_new();
        collect_leaves(menu ? menu : window, leaves);
        widget = leaves->pdata[roll(self, leaves->len)];
    }
    GtkNative *native = gtk_widget_get_native(widget);
    graphene_rect_t area = {0};
    if (!gtk_widget_compute_bounds(widget, GTK_WIDGET(native), &area))
        return area.origin;
    double x, y;
    gtk_native_get_surface_transform(native, &x, &y);
    for (GdkSurface *surface = gtk_native_get_surface(native); GDK_IS_POPUP(surface);
         surface = gdk_popup_get_parent(GDK_POPUP(surface))) {
        x += gdk_popup_get_position_x(GDK_POPUP(surface));
        y += gdk_popup_get_position_y(GDK_POPUP(surface));
    }
    x += area.origin.x + g_rand_double(self->dice) * area.size.width;
    y += area.origin.y + g_rand_double(self->dice) * area.size.height;
    return GRAPHENE_POINT_INIT((float)MAX(x, 0), (float)MAX(y, 0));
}

/* These two return xdotool's arguments. One step never both opens a dialog and confirms it. */

static char *choose_key(Monkey *self, guint choices)
{
    const char *key = keys[roll(self, choices)];
    gboolean is_held =
        roll(self, 10) == 0 && !g_str_equal(key, "Return") && !g_str_equal(key, "space");
    self->keys_sent++;
    return g_strdup_printf("key --delay 0 --repeat %d %s", is_held ? 4 : 1, key);
}

static char *choose_gesture(const Monkey *self)
{
    static const char *const clicks[] = {
        "1", "1", "1", "1", "1", "2", "3", "--repeat 3 4", "--repeat 3 5"};
    graphene_point_t from = choose_point(self), to = choose_point(self);
    /* A drag on the title bar or an edge would move the window off the screen, where GTK cannot
     * place a menu. */
    GtkWidget *window = GTK_WIDGET(self->scene.window);
    graphene_rect_t inside = GRAPHENE_RECT_INIT(20, 100, (float)gtk_widget_get_width(window) - 40,
                                                (float)gtk_widget_get_height(window) - 120);
    if (roll(self, 6) == 0 && graphene_rect_contains_point(&inside, &from))
        return g_strdup_printf("mousemove %d %d mousedown 1 mousemove %d %d mouseup 1", (int)from.x,
                               (int)from.y, (int)to.x, (int)to.y);
    const char *click = clicks[roll(self, G_N_ELEMENTS(clicks))];
    gboolean has_control = roll(self, 6) == 0;
    return g_strdup_printf("mousemove %d %d %s click --delay 0 %s %s", (int)from.x, (int)from.y,
                           has_control ? "keydown ctrl" : "", click,
                           has_control ? "keyup ctrl" : "");
}

/* No user can close it with a list dropped down. GTK would keep the list's grab on all keys. */
static void close_dialog(GtkWindow *dialog)
{
    GtkWidget *list = find(dialog, is_popover, NULL);
    if (list)
        gtk_popover_popdown(GTK_POPOVER(list));
    gtk_window_close(dialog);
}

static void take_step(Monkey *self)
{
    /* Each time, since keys in the preferences could bring back the desktop's real editor. */
    g_settings_set_string(prof_settings(), "editor", "true");
    GtkWindow *dialog = find_dialog();
    self->steps_in_dialog = dialog ? self->steps_in_dialog + 1 : 0;
    if (dialog && (!is_harmless(dialog) || self->steps_in_dialog > STEPS_IN_A_DIALOG)) {
        g_test_message("close %s", G_OBJECT_TYPE_NAME(dialog));
        close_dialog(dialog);
    } else if (!dialog && !gtk_widget_get_visible(GTK_WIDGET(self->scene.window))) {
        close_window(self);
        open_window(self);
        open_source(self);
    } else if (!dialog && !prof_window_get_session(self->scene.window) && roll(self, 3) == 0) {
        open_source(self);
    } else {
        g_autofree char *input = dialog          ? choose_key(self, DIALOG_KEYS)
                                 : roll(self, 2) ? choose_key(self, G_N_ELEMENTS(keys))
                                                 : choose_gesture(self);
        g_test_message("%s", input);
        send_input("%s", input);
        run_main_loop_for(strstr(input, "--repeat 3") ? OVERSHOOT_US : 0);
        if (strstr(input, "click") && roll(self, 5) == 0 && !find_dialog()) {
            g_test_message("and a second click");
            send_input("click --delay 0 1");
        }
    }
    run_main_loop_for(roll(self, 4) == 0 ? 1000 * (gint64)roll(self, 100) : 3000);
}

static void play(Monkey *self)
{
    self->dice = g_rand_new_with_seed(number_from("TEST_SEED", 1));
    open_window(self);
    open_source(self);
    for (guint left = number_from("TEST_STEPS", USUAL_STEPS); left > 0; left--)
        take_step(self);
    for (GtkWindow *dialog; (dialog = find_dialog()); run_main_loop_for(3000))
        close_dialog(dialog);
    close_window(self);
    g_rand_free(self->dice);
    g_test_message("%u of %u keys were seen", self->keys_seen, self->keys_sent);
}

static char *dup_sample_path(const char *name)
{
    return g_test_build_filename(G_TEST_DIST, "formats", name, NULL);
}

static void test_in_a_csv_file(void)
{
    g_autofree char *path = dup_sample_path("v2.csv");
    play(&(Monkey){.path = path});
}

static void test_in_a_file_with_kernels_and_a_timeline(void)
{
    g_autofree char *arguments =
        g_strdup_printf("report '%s'/formats/v1*.profseg -o all.prof", g_test_get_dir(G_TEST_DIST));
    g_auto(Result) result = cli(arguments);
    g_assert_cmpint(result.status, ==, 0);
    play(&(Monkey){.path = "all.prof"});
}

static void test_in_a_running_program(void)
{
    g_autoptr(Program) program = program_start("attached", NULL);
    program_await_checkpoint(program);
    program_continue(program);
    g_autofree char *path = program_dup_segment_path(program);
    play(&(Monkey){.path = path});
}

static void test_in_a_launched_program(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    play(&(Monkey){.command = (const char *[]){self, "--scenario", "launched", NULL}});
}

static gboolean is_toast(GtkWidget *widget, gconstpointer unused G_GNUC_UNUSED)
{
    return g_str_equal(gtk_widget_get_css_name(widget), "toast");
}

static void open_sample(Scene *scene)
{
    g_autofree char *path = dup_sample_path("v2.csv");
    open_source(&(Monkey){.path = path, .scene = *scene});
    WAIT_UNTIL((scene->table = find(scene->window, has_type, "GtkColumnView")));
    settle(scene);
}

static void test_toasts_may_be_replaced_and_closed_at_once(void)
{
    g_auto(Scene) scene = scene_open();
    open_sample(&scene);
    for (int i = 0; i < 20; i++) {
        gtk_widget_activate_action(GTK_WIDGET(scene.window), "session.show-max", NULL);
        run_main_loop_for(1000 * (gint64)i);
    }
    run_main_loop_for(FADE_US);

    gtk_widget_activate_action(GTK_WIDGET(scene.window), "session.show-max", NULL);
    g_assert_nonnull(find(scene.window, has_text, "A CSV snapshot has no timeline*"));
    GtkWidget *overlay = find(scene.window, has_type, "AdwToastOverlay");
    GtkWidget *newest = gtk_widget_get_last_child(overlay);
    g_assert_true(is_toast(newest, NULL));
    g_signal_emit_by_name(gtk_widget_get_last_child(newest), "clicked");
    WAIT_UNTIL(!find(scene.window, is_toast, NULL));
    run_main_loop_for(FADE_US);
    g_assert_true(adw_get_enable_animations(overlay));
}

static gboolean keep_motion(GdkEvent **kept, GdkEvent *event)
{
    if (!*kept && gdk_event_get_event_type(event) == GDK_MOTION_NOTIFY)
        *kept = gdk_event_ref(event);
    return GDK_EVENT_PROPAGATE;
}

static gboolean deliver(gpointer event)
{
    gdk_display_put_event(gdk_event_get_display(event), event);
    return G_SOURCE_REMOVE;
}

/* As on a busy display, the last that GTK has heard of the pointer is that it moved in the menu. */
static void test_a_menu_may_close_under_a_moving_pointer(void)
{
    g_auto(Scene) scene = scene_open();
    open_sample(&scene);
    GtkWidget *menu;
    point_at(find(scene.window, has_type, "ProfFlame"), 0.3, 10);
    send_input("click 3");
    WAIT_UNTIL((menu = find(scene.window, is_popover, NULL)));
    settle(&scene);
    GdkEvent *motion = NULL;
    GtkEventController *spy = gtk_event_controller_legacy_new();
    g_signal_connect_swapped(spy, "event", G_CALLBACK(keep_motion), &motion);
    gtk_widget_add_controller(menu, spy);
    send_input("mousemove_relative 30 20 mousemove_relative 5 5");
    WAIT_UNTIL(g_atomic_pointer_get(&motion));
    gtk_widget_remove_controller(menu, spy);

    gtk_popover_popdown(GTK_POPOVER(menu));
    gdk_display_sync(gdk_display_get_default());
    g_idle_add_full(G_PRIORITY_HIGH_IDLE, deliver, motion, (GDestroyNotify)gdk_event_unref);
    run_main_loop_for(0);
    gtk_widget_queue_resize(GTK_WIDGET(scene.window));
    settle(&scene);
    g_assert_null(find(scene.window, is_popover, NULL));

    point_at(find(scene.window, has_type, "ProfFlame"), 0.6, 10);
    send_input("click 3");
    WAIT_UNTIL(find(scene.window, has_text, "Copy Picture"));
    settle(&scene);

    /* The keys still work after a page has gone with its menu open. */
    g_autoptr(GtkWidget) tab = g_object_ref(find(scene.window, has_type, "ProfTab"));
    gtk_widget_activate_action(GTK_WIDGET(scene.window), "win.go-back", NULL);
    run_main_loop_for(OVERSHOOT_US);
    focus_window(scene.window);
    send_input("key ctrl+t");
    WAIT_UNTIL(!gtk_widget_get_mapped(tab));
    open_sample(&scene);
}

/* GTK warns of its own count of presses after some clicks that close a menu. */
static GLogWriterOutput write_log(GLogLevelFlags level, const GLogField *fields, gsize count,
                                  gpointer data)
{
    for (gsize i = 0; level & G_LOG_LEVEL_WARNING && i < count; i++)
        if (g_str_equal(fields[i].key, "MESSAGE") &&
            g_str_has_prefix(fields[i].value, "Broken accounting of active state"))
            return G_LOG_WRITER_HANDLED;
    return g_log_writer_default(level, fields, count, data);
}

int main(int argc, char **argv)
{
    g_log_set_writer_func(write_log, NULL, NULL);
    scene_init(&argc, &argv);
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", TRUE, NULL);
    test_add("/random-input/toasts-may-be-replaced-and-closed-at-once",
             test_toasts_may_be_replaced_and_closed_at_once);
    test_add("/random-input/a-menu-may-close-under-a-moving-pointer",
             test_a_menu_may_close_under_a_moving_pointer);
    test_add("/random-input/in-a-csv-file", test_in_a_csv_file);
    test_add("/random-input/in-a-file-with-kernels-and-a-timeline",
             test_in_a_file_with_kernels_and_a_timeline);
    test_add("/random-input/in-a-running-program", test_in_a_running_program);
    test_add("/random-input/in-a-launched-program", test_in_a_launched_program);
    return g_test_run();
}
