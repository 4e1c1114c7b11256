/* Ranges, search, comparison, copying and tabs, in the real window. */
#include "core/view/columns.h"
#include "support/scene.h"
#include "ui/common/chart.h"
#include "ui/common/settings.h"
#include "ui/table/table-columns.h"

#include <prof.h>

/* In each round "solve" takes twice as long as in the last, and "load" takes the same. */
SCENARIO(slowing)
{
    uint64_t ns = g_getenv("TEST_IS_FIXED") ? 250 : 1000;
    for (int round = 0; round < 3; round++, ns *= 2) {
        for (int i = 0; i < 10; i++) {
            PROF_BEGIN("frame");
            prof_record("solve", ns);
            prof_record("=load", 500);
            PROF_END("frame");
        }
        PROF_BEGIN("tidy");
        prof_record("=load", 700);
        PROF_END("tidy");
        checkpoint();
    }
}

static void act(const Scene *scene, const char *action)
{
    g_assert_true(gtk_widget_activate_action(GTK_WIDGET(scene->window), action, NULL));
}

static void choose_range(const Scene *scene, const char *range)
{
    gtk_widget_activate_action(GTK_WIDGET(scene->window), "session.range", "s", range);
}

static gboolean shows_column(const Scene *scene, ProfColumn column)
{
    return (prof_table_columns_get_shown(scene->table) >> column & 1) != 0;
}

static void test_a_mark_leaves_out_what_came_before_it(void)
{
    g_auto(Scene) scene = scene_attach("slowing", NULL);
    send_input("key ctrl+m");
    WAIT_UNTIL(find(scene.window, has_text, "The figures cover * since the mark at *"));
    g_assert_cmpuint(count_shown(&scene, "solve"), ==, 0);
    next_round(&scene);
    WAIT_UNTIL(count_shown(&scene, "solve") == 10 && find(scene.table, has_text, "20.0 µs"));
    click(scene.window, "Show Whole Run");
    WAIT_UNTIL(count_shown(&scene, "solve") == 20 && find(scene.table, has_text, "30.0 µs"));
    choose_range(&scene, "mark");
    WAIT_UNTIL(count_shown(&scene, "solve") == 10);
}

static void test_a_dragged_range_stays_within_the_run_and_goes_back_to_time(void)
{
    g_auto(Scene) scene = scene_attach("slowing", NULL);
    WAIT_UNTIL(prof_session_get_history(scene.session)->event_count == 32);
    prof_session_set_options(scene.session,
                             &(ProfViewOptions){.metric = PROF_METRIC_ITERATION_TIME});
    WAIT_UNTIL(count_shown(&scene, "solve") == 0);
    prof_session_drag_range(scene.session, PROF_ALL_TIME);
    WAIT_UNTIL(count_shown(&scene, "solve") == 10);
    ProfInterval covers = prof_session_get_model(scene.session)->shown->covers;
    g_assert_true(covers.from >= 0 && covers.to <= prof_session_get_history(scene.session)->now);
}

static void test_the_last_seconds_forget_older_calls(void)
{
    g_auto(Scene) scene = scene_attach("slowing", NULL);
    choose_range(&scene, "last");
    WAIT_UNTIL(find(scene.window, has_text, "Last 10 s"));
    g_settings_set_uint(prof_settings(), "last-seconds", 1);
    WAIT_UNTIL(find(scene.window, has_text, "Last 1 s") && count_shown(&scene, "solve") == 0);
    g_settings_reset(prof_settings(), "last-seconds");
}

static void test_a_range_is_saved_and_serves_as_a_baseline(void)
{
    g_auto(Scene) scene = scene_attach("slowing", NULL);
    act(&scene, "session.mark");
    next_round(&scene);
    WAIT_UNTIL(find(scene.window, has_text, "*since the mark*") &&
               count_shown(&scene, "tidy") == 1);
    act(&scene, "session.save");
    answer_file_dialog("range.csv");
    WAIT_UNTIL(find(scene.window, has_text, "Saved “range.csv”"));

    act(&scene, "session.mark");
    next_round(&scene);
    act(&scene, "session.baseline-file");
    answer_file_dialog("range.csv");
    WAIT_UNTIL(find(scene.window, has_text, "Compared with “range.csv”"));
    WAIT_UNTIL(find(scene.table, has_text, "+100%"));
}

static void test_the_present_timestamp_serves_as_a_baseline(void)
{
    g_auto(Scene) scene = scene_attach("slowing", NULL);
    g_assert_false(shows_column(&scene, PROF_COLUMN_MEAN_CHANGE));
    send_input("key ctrl+b");
    WAIT_UNTIL(find(scene.window, has_text, "Compared with the figures from *"));
    next_round(&scene);
    WAIT_UNTIL(find(scene.table, has_text, "+100%") && count_shown(&scene, "solve") == 10);
    send_input("key ctrl+f type solve");
    send_input("key Return");
    WAIT_UNTIL(find(scene.window, has_text, "Mean +100%; it was 1.00 µs\nCalls *, total *"));
    click(scene.window, "Stop Comparing");
    WAIT_UNTIL(!shows_column(&scene, PROF_COLUMN_MEAN_CHANGE));
}

static void test_a_search_filters_the_table_and_steps_through_its_matches(void)
{
    g_auto(Scene) scene = scene_attach("slowing", NULL);
    g_assert_cmpuint(count_rows(&scene), ==, 6);
    select_row(&scene, 0);
    send_input("key ctrl+f type LOAD");
    send_input("key Return");
    WAIT_UNTIL(find(scene.table, is_selected_row, "=load*"));
    WAIT_UNTIL(count_rows(&scene) == 5);
    const ProfViewNode *first = prof_session_get_selection(scene.session);
    send_input("key ctrl+g");
    WAIT_UNTIL(prof_session_get_selection(scene.session) != first);
    g_assert_cmpstr(prof_session_get_selection(scene.session)->name, ==, "=load");
    click(scene.window, "By Name");
    WAIT_UNTIL(count_rows(&scene) == 1);
    send_input("type x");
    WAIT_UNTIL(find(scene.window, has_text, "No name matches the search"));
    send_input("key Escape");
    WAIT_UNTIL(count_rows(&scene) == 4);
}

static void keep_text(GObject *clipboard, GAsyncResult *result, gpointer text)
{
    g_autofree char *read = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
    g_string_assign(text, read);
}

static void test_callers_are_opened_and_copied_from_the_keyboard(void)
{
    g_auto(Scene) scene = scene_attach("slowing", NULL);
    send_input("key alt+c ctrl+f type load");
    send_input("key Return");
    WAIT_UNTIL(count_rows(&scene) == 1 && find(scene.window, has_text, "Expand a name to see*"));
    select_row(&scene, 0);
    settle(&scene);
    gtk_widget_child_focus(GTK_WIDGET(scene.table), GTK_DIR_TAB_FORWARD);
    send_input("key Right ctrl+shift+c");
    WAIT_UNTIL(find(scene.window, has_text, "3 rows copied"));
    g_autoptr(GString) text = g_string_new(NULL);
    gdk_clipboard_read_text_async(gtk_widget_get_clipboard(GTK_WIDGET(scene.window)), NULL,
                                  keep_text, text);
    WAIT_UNTIL(text->len > 0);
    g_assert_true(g_pattern_match_simple("Name\tCalls\tTotal (ns)\t*\n'=load\t11\t5700\t*\n"
                                         "frame\t10\t5000\t*\ntidy\t1\t700\t*\n",
                                         text->str));
}

static void test_a_hidden_column_is_remembered(void)
{
    g_auto(Scene) scene = scene_attach("slowing", NULL);
    g_assert_true(shows_column(&scene, PROF_COLUMN_MIN));
    gtk_widget_activate_action(GTK_WIDGET(scene.table), "columns.min", NULL);
    WAIT_UNTIL(!shows_column(&scene, PROF_COLUMN_MIN));
    g_autoptr(Program) second = program_start("slowing", NULL);
    scene_watch(&scene, second);
    g_assert_false(shows_column(&scene, PROF_COLUMN_MIN));
    g_settings_reset(prof_settings(), "hidden-columns");
    WAIT_UNTIL(shows_column(&scene, PROF_COLUMN_MIN));
}

static void test_a_chart_is_exported_as_a_picture(void)
{
    g_auto(Scene) scene = scene_attach("slowing", NULL);
    GtkWidget *flame = prof_chart_find(GTK_WIDGET(scene.window));
    act(&scene, "session.export");
    answer_file_dialog("flame.png");
    WAIT_UNTIL(find(scene.window, has_text, "Saved “flame.png”"));
    g_autoptr(GdkTexture) picture = gdk_texture_new_from_filename("flame.png", NULL);
    g_assert_cmpint(gdk_texture_get_width(picture), >, 2L * gtk_widget_get_width(flame));
}

static void test_each_tab_has_a_program_of_its_own(void)
{
    g_auto(Scene) scene = scene_attach("slowing", NULL);
    ProfSession *first = scene.session;
    g_autoptr(Program) second = program_start("slowing", NULL);
    scene_watch(&scene, second);
    act(&scene, "session.pause");
    g_assert_true(prof_session_get_paused(scene.session) && !prof_session_get_paused(first));
    send_input("key ctrl+t");
    WAIT_UNTIL(!prof_window_get_session(scene.window));
    send_input("key ctrl+w");
    WAIT_UNTIL(prof_window_get_session(scene.window) == scene.session);
    send_input("key ctrl+w");
    WAIT_UNTIL(prof_window_get_session(scene.window) == first);
}

static void test_a_restart_is_followed_with_the_old_run_as_its_baseline(void)
{
    g_auto(Scene) scene = scene_attach("slowing", NULL);
    program_kill(scene.program);
    WAIT_UNTIL(find(scene.window, has_text, "The program was killed or crashed*"));
    g_assert_null(find(scene.window, has_text, "The program has started again"));
    g_autoptr(Program) fixed G_GNUC_UNUSED = program_start("slowing", "TEST_IS_FIXED=1");
    WAIT_UNTIL(find(scene.window, has_text, "The program has started again"));
    click(scene.window, "Follow and Compare");
    WAIT_UNTIL(find(scene.window, has_text, "Compared with the previous run") &&
               find(scene.window, has_text, "-75.0%"));
}

static void test_every_view_fits_a_narrow_window(void)
{
    g_auto(Scene) scene = scene_attach("slowing", NULL);
    act(&scene, "session.baseline-now");
    act(&scene, "session.start-search");
    next_round(&scene);
    gtk_window_set_default_size(GTK_WINDOW(scene.window), 720, 600);
    WAIT_UNTIL(!find(scene.window, has_type, "ProfDetails") &&
               find(scene.window, has_text, "Compared*"));
    act(&scene, "win.details");
    for (const char *const *view = (const char *[]){"overview", "kernels", "timeline", NULL}; *view;
         view++) {
        gtk_widget_activate_action(GTK_WIDGET(scene.window), "session.page", "s", *view);
        settle(&scene);
        g_assert_nonnull(find(scene.window, has_type, "ProfDetails"));
        g_assert_cmpint(gtk_widget_get_width(GTK_WIDGET(scene.window)), <=, 720);
    }
}

int main(int argc, char **argv)
{
    scene_init(&argc, &argv);
    test_add("/investigating/a-mark-leaves-out-what-came-before-it",
             test_a_mark_leaves_out_what_came_before_it);
    test_add("/investigating/a-dragged-range-stays-within-the-run-and-goes-back-to-time",
             test_a_dragged_range_stays_within_the_run_and_goes_back_to_time);
    test_add("/investigating/the-last-seconds-forget-older-calls",
             test_the_last_seconds_forget_older_calls);
    test_add("/investigating/a-range-is-saved-and-serves-as-a-baseline",
             test_a_range_is_saved_and_serves_as_a_baseline);
    test_add("/investigating/the-present-moment-serves-as-a-baseline",
             test_the_present_timestamp_serves_as_a_baseline);
    test_add("/investigating/a-search-filters-the-table-and-steps-through-its-matches",
             test_a_search_filters_the_table_and_steps_through_its_matches);
    test_add("/investigating/callers-are-opened-and-copied-from-the-keyboard",
             test_callers_are_opened_and_copied_from_the_keyboard);
    test_add("/investigating/a-hidden-column-is-remembered", test_a_hidden_column_is_remembered);
    test_add("/investigating/a-chart-is-exported-as-a-picture",
             test_a_chart_is_exported_as_a_picture);
    test_add("/investigating/each-tab-has-a-program-of-its-own",
             test_each_tab_has_a_program_of_its_own);
    test_add("/investigating/a-restart-is-followed-with-the-old-run-as-its-baseline",
             test_a_restart_is_followed_with_the_old_run_as_its_baseline);
    test_add("/investigating/every-view-fits-a-narrow-window",
             test_every_view_fits_a_narrow_window);
    return g_test_run();
}
