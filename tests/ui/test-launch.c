/* Launches programs from the real window. */
#include "support/inspect.h"
#include "support/mock.h"
#include "support/program.h"
#include "support/screen.h"
#include "ui/app/application.h"
#include "ui/app/window.h"
#include "ui/common/settings.h"

#include <signal.h>

static GtkApplication *application;

SCENARIO(is_over_at_once)
{
    Mock mock = mock_open();
    for (size_t i = 0; i < 10; i++) {
        mock.control->duration_ns = i < 7 ? 2000 : 8000;
        mock_launch(&mock, i < 7 ? 64 : 256, NULL);
    }
    clEnqueueWriteBuffer(mock.queue, (cl_mem)mock.context, CL_TRUE, 0, 20000, "", 0, NULL, NULL);
    g_printerr("\033[31m<b>done</b>\n");
    _exit(3);
}

static gpointer find_window(const char *type)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (GList *window = windows; window; window = window->next)
        if (has_type(window->data, type) && gtk_widget_get_mapped(window->data))
            return window->data;
    return NULL;
}

static gboolean is_entry(GtkWidget *widget, gconstpointer title)
{
    return ADW_IS_ENTRY_ROW(widget) &&
           g_str_equal(adw_preferences_row_get_title(ADW_PREFERENCES_ROW(widget)), title);
}

static gpointer open_dialog(gpointer window)
{
    gtk_widget_activate_action(window, "win.launch", NULL);
    WAIT_UNTIL(find_window("ProfLaunchDialog"));
    return find_window("ProfLaunchDialog");
}

static void submit(gpointer dialog, const char *program, const char *arguments)
{
    gtk_editable_set_text(find(dialog, is_entry, "Command"), program);
    gtk_editable_set_text(find(dialog, is_entry, "Arguments"), arguments);
    click(dialog, "Launch");
}

static gpointer launch(const char *program, const char *arguments)
{
    ProfWindow *window = prof_application_add_window(application);
    gtk_window_present(GTK_WINDOW(window));
    submit(open_dialog(window), program, arguments);
    return window;
}

static gboolean has_no_recording(void)
{
    g_autoptr(GDir) left = g_dir_open("segments", 0, NULL);
    return g_dir_read_name(left) == NULL;
}

static void close_window(gpointer window)
{
    gtk_window_destroy(window);
    WAIT_UNTIL(has_no_recording());
}

static gboolean has_output(GtkWidget *widget, gconstpointer pattern)
{
    g_autofree char *text = NULL;
    if (GTK_IS_TEXT_VIEW(widget))
        g_object_get(gtk_text_view_get_buffer(GTK_TEXT_VIEW(widget)), "text", &text, NULL);
    return text && g_pattern_match_simple(pattern, text);
}

static uint64_t count_shown(gpointer window, const char *name)
{
    const ProfViewModel *model = prof_session_get_model(prof_window_get_session(window));
    return model && model->whole->has_ended ? count_calls(model->by_path, name) : 0;
}

static void test_a_program_that_is_over_at_once_is_shown_whole(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    gpointer window = launch(self, "--scenario is_over_at_once");
    WAIT_UNTIL(count_shown(window, "step") == 10);
    g_assert_nonnull(find(window, has_text, "Exit status 3 after *"));
    WAIT_UNTIL(find(find(window, has_type, "ProfTable"), has_text, "2.50"));
    WAIT_UNTIL(find(find(window, has_type, "ProfCallsList"), has_text, "8.00 µs"));

    gpointer variants = find(window, has_type, "ProfVariantsList");
    g_assert_nonnull(find(variants, has_text, "7 calls · mean 2.00 µs*"));
    g_assert_nonnull(find(variants, has_text, "Memory: 512 B local, 64 B private"));
    g_assert_nonnull(find(variants, has_text, "-DMOCK=1"));
    gtk_widget_activate(gtk_widget_get_ancestor(find(variants, has_text, "Global 256, local auto"),
                                                GTK_TYPE_LIST_BOX_ROW));
    const ProfViewNode *selection = prof_session_get_selection(prof_window_get_session(window));
    g_assert_true(selection->kind == PROF_KIND_VARIANT && selection->node->figures->count == 3);

    gtk_widget_activate_action(window, "session.page", "s", "kernels");
    WAIT_UNTIL(find(window, has_text, "1 call · 2.50 GB/s"));
    g_assert_nonnull(find(window, has_text, "Kernel, 2 variants"));
    gtk_widget_activate_action(window, "session.page", "s", "output");
    WAIT_UNTIL(find(window, has_output, "*is_over_at_once\n*\n<b>done</b>\n"));
    close_window(window);
}

/* In the script, $0 is this program. */
static gpointer launch_script(const char *script)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *quoted = g_shell_quote(self);
    g_autofree char *arguments = g_strdup_printf("-c '%s' %s", script, quoted);
    return launch("sh", arguments);
}

static void test_child_processes_add_up(void)
{
    gpointer window =
        launch_script("for i in 1 2 3; do \"$0\" --scenario is_over_at_once; sleep 0.1; done");
    WAIT_UNTIL(count_shown(window, "step") == 30);
    close_window(window);
}

static gboolean shows_samples(gpointer window)
{
    const ProfViewModel *model = prof_session_get_model(prof_window_get_session(window));
    return model && model->whole->has_ended && prof_view_model_has_data(model) &&
           prof_snapshot_sample_source(model->whole->snapshot) != PROF_SAMPLED_NEVER;
}

static void test_a_program_that_recorded_nothing_is_offered_samples(void)
{
    gpointer window = launch_script("i=0; while [ $i -lt 100000 ]; do i=$((i + 1)); done");
    WAIT_UNTIL(find(window, has_text, "*recorded nothing*"));
    click(find(window, has_type, "ProfBanners"), "Run with Samples");
    WAIT_UNTIL(shows_samples(window));
    g_assert_null(find(window, has_text, "Run with Samples"));
    close_window(window);
}

static int pid_in(gpointer window)
{
    return prof_child_get_state(prof_session_get_child(prof_window_get_session(window))).pid;
}

static void test_stop_rerun_and_leave(void)
{
    gpointer window = launch("sh", "-c 'printf waiting; exec sleep 600'");
    WAIT_UNTIL(find(window, has_text, "Nothing Recorded Yet"));
    gtk_widget_activate_action(window, "session.page", "s", "output");
    WAIT_UNTIL(find(window, has_output, "*\nwaiting"));
    int first = pid_in(window);
    gtk_widget_activate_action(window, "session.stop", NULL);
    WAIT_UNTIL(find(window, has_text, "“sh” recorded nothing*"));
    g_assert_nonnull(find(window, has_text, "Stopped after *"));

    gtk_widget_activate_action(window, "session.rerun", NULL);
    WAIT_UNTIL(find(window, has_text, "Running"));
    int second = pid_in(window);
    g_assert_true(second != first && kill(second, 0) == 0);
    gtk_widget_activate_action(window, "win.go-back", NULL);
    WAIT_UNTIL(find_window("AdwMessageDialog"));
    click(find_window("AdwMessageDialog"), "Stop");
    WAIT_UNTIL(kill(second, 0) != 0);
    close_window(window);
}

static gboolean is_at_the_end(gpointer view)
{
    GdkRectangle seen;
    GtkTextIter bottom;
    gtk_text_view_get_visible_rect(view, &seen);
    gtk_text_view_get_line_at_y(view, &bottom, seen.y + seen.height - 1, NULL);
    return gtk_text_iter_is_end(&bottom);
}

static void test_output_opens_at_its_end(void)
{
    gpointer window = launch("seq", "100000");
    WAIT_UNTIL(find(window, has_output, "*100000\nEarlier lines are left out.\n*\n100000\n"));
    WAIT_UNTIL(is_at_the_end(find(window, has_type, "GtkTextView")));
    close_window(window);
}

static gpointer run_to_the_end_while_paused(const char *command)
{
    g_autofree char *script = g_strconcat("until [ -e go ]; do sleep 0.01; done; ", command, NULL);
    gpointer window = launch_script(script);
    WAIT_UNTIL(find(window, has_text, "Nothing Recorded Yet"));
    gtk_widget_activate_action(window, "session.pause", NULL);
    g_assert_true(g_file_set_contents("go", "", 0, NULL));
    WAIT_UNTIL(find(window, has_text, "Run Again"));
    return window;
}

static void test_closing_while_paused_asks_about_what_came_later(void)
{
    gpointer window = run_to_the_end_while_paused("\"$0\" --scenario is_over_at_once");
    gtk_window_close(window);
    WAIT_UNTIL(find_window("AdwMessageDialog") && count_shown(window, "step") == 10);
    click(find_window("AdwMessageDialog"), "Discard");
    WAIT_UNTIL(has_no_recording());
}

static uint64_t count_in_baseline(gpointer window)
{
    const ProfViewModel *model = prof_session_get_model(prof_window_get_session(window));
    return model && model->baseline ? count_calls(model->baseline->by_path, "step") : 0;
}

static void test_the_baseline_is_the_whole_of_the_last_run_that_recorded(void)
{
    gpointer window =
        run_to_the_end_while_paused("mkdir once && \"$0\" --scenario is_over_at_once");
    for (int run = 0; run < 2; run++) {
        int pid = pid_in(window);
        gtk_widget_activate_action(window, "session.rerun", NULL);
        WAIT_UNTIL(pid_in(window) != pid && find(window, has_text, "“sh” recorded nothing*"));
        WAIT_UNTIL(count_in_baseline(window) == 10);
    }
    close_window(window);
}

static void test_the_dialog_names_a_failure_and_offers_recent_commands(void)
{
    gpointer window = launch("./missing", "");
    gpointer dialog = find_window("ProfLaunchDialog");
    g_assert_nonnull(find(dialog, has_text, "Cannot run “./missing”: No such file or directory"));
    submit(dialog, "echo", "'<a> & b'");
    WAIT_UNTIL(find(window, has_output, "*\n<a> & b\n"));
    gtk_widget_activate_action(window, "win.go-back", NULL);

    dialog = open_dialog(window);
    g_assert_null(find(dialog, has_text, "./missing"));
    gtk_widget_activate(
        gtk_widget_get_ancestor(find(dialog, has_text, "echo '<a> & b'"), GTK_TYPE_LIST_BOX_ROW));
    g_assert_cmpstr(gtk_editable_get_text(find(dialog, is_entry, "Arguments")), ==, "'<a> & b'");
    close_window(window);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    application = prof_application_new();
    g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
    g_settings_set_boolean(prof_settings(), "opens-overview", TRUE);
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
    test_add("/launch/a-program-that-is-over-at-once-is-shown-whole",
             test_a_program_that_is_over_at_once_is_shown_whole);
    test_add("/launch/child-processes-add-up", test_child_processes_add_up);
    test_add("/launch/offers-samples", test_a_program_that_recorded_nothing_is_offered_samples);
    test_add("/launch/stop-rerun-and-leave", test_stop_rerun_and_leave);
    test_add("/launch/the-baseline-is-the-whole-of-the-last-run-that-recorded",
             test_the_baseline_is_the_whole_of_the_last_run_that_recorded);
    test_add("/launch/output-opens-at-its-end", test_output_opens_at_its_end);
    test_add("/launch/closing-while-paused-asks-about-what-came-later",
             test_closing_while_paused_asks_about_what_came_later);
    test_add("/launch/the-dialog-names-a-failure-and-offers-recent-commands",
             test_the_dialog_names_a_failure_and_offers_recent_commands);
    return g_test_run();
}
