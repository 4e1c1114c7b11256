/* Files and other machines in the window. */

#include "support/far-end.h"
#include "support/inspect.h"
#include "support/scene.h"
#include "support/work.h"
#include "ui/app/open-actions.h"

#include <prof.h>

SCENARIO(solves)
{
    const char *rank = g_getenv("PMI_RANK");
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 10; i++)
            prof_record("solve", g_strcmp0(rank, "1") == 0 ? 30000 : 10000);
        if (!rank)
            checkpoint();
    }
}

static void await_session(Scene *scene)
{
    ProfSession *before = scene->session;
    WAIT_UNTIL((scene->session = prof_window_get_session(scene->window)) != before &&
               scene->session && prof_session_get_model(scene->session));
}

static void test_a_saved_recording_opens_with_its_timeline(void)
{
    g_auto(Scene) scene = scene_attach("solves", NULL);
    gtk_widget_activate_action(GTK_WIDGET(scene.window), "session.save-prof", NULL);
    answer_file_dialog("saved.prof");
    WAIT_UNTIL(find(scene.window, has_text, "Saved “saved.prof”"));
    gtk_widget_activate_action(GTK_WIDGET(scene.window), "win.open", NULL);
    answer_file_dialog("saved.prof");
    await_session(&scene);
    WAIT_UNTIL(find(scene.window, has_text, "test-opening · * · it was still running · *"));
    g_assert_cmpuint(count_shown(&scene, "solve"), ==, 10);
    g_assert_cmpuint(prof_session_get_history(scene.session)->event_count, ==, 10);
    gtk_widget_activate_action(GTK_WIDGET(scene.window), "session.show-max", NULL);
    WAIT_UNTIL(find(scene.window, has_type, "ProfTimeline"));
    g_assert_cmpint(prof_session_get_call(scene.session)->state, ==, PROF_CALL_SEEN);
}

SCENARIO(long_paths)
{
    record_long_paths(LONG_PATHS_PAST_CSV_LIMIT);
    checkpoint();
}

static GtkWindow *find_dialog(const char *text)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (const GList *each = windows; each; each = each->next)
        if (find(each->data, has_text, text))
            return each->data;
    return NULL;
}

static void test_a_file_too_large_to_open_does_not_count_as_saved(void)
{
    g_auto(Scene) scene = scene_attach("long_paths", NULL);
    program_continue(scene.program);
    WAIT_UNTIL(prof_session_get_model(scene.session)->whole->has_ended);
    gtk_widget_activate_action(GTK_WIDGET(scene.window), "session.save", NULL);
    answer_file_dialog("large.csv");
    GtkWindow *dialog;
    WAIT_UNTIL(
        (dialog = find_dialog("“large.csv” is complete, but libprof cannot open it again*")));
    gtk_window_close(dialog);
    gtk_widget_activate_action(GTK_WIDGET(scene.window), "win.go-back", NULL);
    WAIT_UNTIL((dialog = find_dialog("Save a Snapshot?")));
    gtk_window_close(dialog);
}

static void drop(const Scene *scene, const char *first, const char *second)
{
    g_autoptr(GFile) a = g_file_new_for_path(first),
                     b = second ? g_file_new_for_path(second) : NULL;
    g_auto(GValue) files = G_VALUE_INIT;
    g_value_take_boxed(g_value_init(&files, GDK_TYPE_FILE_LIST),
                       gdk_file_list_new_from_array((GFile *[]){a, b}, b ? 2 : 1));
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(scene->window));
    gboolean was_taken = FALSE;
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) each = g_list_model_get_item(controllers, i);
        if (GTK_IS_DROP_TARGET(each))
            g_signal_emit_by_name(each, "drop", &files, 0.0, 0.0, &was_taken);
    }
    g_assert_true(was_taken);
}

static void test_a_zone_that_is_mostly_overhead_is_marked(void)
{
    g_auto(Scene) scene = scene_open();
    g_assert_true(
        g_file_set_contents("short.csv",
                            "path,kind,metric,count,total,overhead_inside,overhead_around\n"
                            "tiny,zone,time,1000,12000,10,30\n",
                            -1, NULL));
    drop(&scene, "short.csv", NULL);
    await_session(&scene);
    WAIT_UNTIL(find(scene.window, has_text, "tiny *Mostly overhead") &&
               find(scene.window, has_text, "Most calls are too short*") &&
               find(scene.window, has_text, "≥*10.0*µs"));
}

static GtkWindow *find_message(const char *pattern)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (GList *window = windows; window; window = window->next)
        if (ADW_IS_MESSAGE_DIALOG(window->data) && find(window->data, has_text, pattern))
            return window->data;
    return NULL;
}

static void test_dropped_ranks_are_merged_and_a_bad_file_is_explained(void)
{
    g_auto(Scene) scene = scene_open();
    g_assert_true(g_file_set_contents("bad.csv", "path,count,total\n<b>,many,1\n", -1, NULL));
    drop(&scene, "bad.csv", NULL);
    WAIT_UNTIL(find_message("*bad.csv”: line 2: in the column “count”, “many” is not a number"));
    gtk_window_destroy(find_message("*"));
    g_assert_null(prof_window_get_session(scene.window));

    prof_snapshot_free(record("solves", "PMI_RANK=0 PROF_CSV=0.csv"));
    scene.program = program_start("solves", "PMI_RANK=1 PROF_CSV=1.csv");
    program_finish_quietly(scene.program);
    drop(&scene, "0.csv", "1.csv");
    await_session(&scene);
    WAIT_UNTIL((scene.table = find(scene.window, has_type, "GtkColumnView")) &&
               find(scene.table, has_text, "+50.0%"));
    g_assert_nonnull(find(scene.table, has_text, "Slowest Rank"));
    g_assert_nonnull(find(scene.window, has_text, "test-opening · 2 ranks · *"));
    g_assert_null(find(scene.window, has_text, "Timeline"));

    gtk_widget_activate_action(GTK_WIDGET(scene.window), "session.save", NULL);
    answer_file_dialog("both.csv");
    WAIT_UNTIL(find(scene.window, has_text, "Saved “both.csv”"));
    g_autoptr(GPtrArray) rows = csv_read("both.csv");
    g_assert_cmpuint(csv_sum_of_counts(rows, "span"), ==, 40);
}

static void test_a_far_program_is_listed_followed_and_kept_when_the_link_drops(void)
{
    g_auto(Scene) scene = scene_open();
    g_autoptr(ProfLink) link = far_end_connect();
    prof_open_link(scene.window, link, NULL);
    WAIT_UNTIL(find(scene.window, has_text, "No Programs There"));
    scene.program = program_start("solves", NULL);
    program_await_checkpoint(scene.program);
    WAIT_UNTIL(find(scene.window, has_text, "Programs via *") &&
               find(scene.window, has_type, "AdwActionRow"));
    gtk_widget_activate(find(scene.window, has_type, "AdwActionRow"));
    await_session(&scene);
    WAIT_UNTIL(find(scene.window, has_text, "* · via *") && count_shown(&scene, "solve") == 10);

    far_end_cut();
    WAIT_UNTIL(find(scene.window, has_text, "Disconnected") &&
               find(scene.window, has_text, "*Reconnecting*No route to host"));
    gtk_widget_activate_action(GTK_WIDGET(scene.window), "win.go-back", NULL);
    WAIT_UNTIL(find_message("*may be the only copy."));
    gtk_window_destroy(find_message("*"));
    next_round(&scene);
    far_end_mend();
    WAIT_UNTIL(find(scene.window, has_text, "Running") && count_shown(&scene, "solve") == 20);
    g_assert_null(find(scene.window, has_text, "*Reconnecting*"));
}

int main(int argc, char **argv)
{
    scene_init(&argc, &argv);
    test_add("/opening/a-saved-recording-opens-with-its-timeline",
             test_a_saved_recording_opens_with_its_timeline);
    test_add("/opening/a-zone-that-is-mostly-overhead-is-marked",
             test_a_zone_that_is_mostly_overhead_is_marked);
    test_add("/opening/dropped-ranks-are-merged-and-a-bad-file-is-explained",
             test_dropped_ranks_are_merged_and_a_bad_file_is_explained);
    test_add("/opening/a-far-program-is-listed-followed-and-kept-when-the-link-drops",
             test_a_far_program_is_listed_followed_and_kept_when_the_link_drops);
    test_add("/opening/a-file-too-large-to-open-does-not-count-as-saved",
             test_a_file_too_large_to_open_does_not_count_as_saved);
    return g_test_run();
}
