/* Sampled functions and threads' states in the window. */
#include "support/inspect.h"
#include "support/made-up-samples.h"
#include "support/scene.h"

static void select_named(const Scene *scene, const char *name)
{
    guint row = 0;
    while (row < count_rows(scene) && !g_str_equal(select_row(scene, row)->name, name))
        row++;
    g_assert_cmpuint(row, <, count_rows(scene));
    settle(scene);
}

static void test_the_window_marks_estimates(void)
{
    g_autoptr(ProfSnapshot) snapshot = made_up_samples(SERVER);
    g_autofree char *text = dup_as("csv", snapshot);
    g_file_set_contents("samples.csv", text, -1, NULL);
    g_auto(Scene) scene = scene_open();
    gtk_widget_activate_action(GTK_WIDGET(scene.window), "win.open", NULL);
    answer_file_dialog("samples.csv");
    WAIT_UNTIL((scene.session = prof_window_get_session(scene.window)) &&
               prof_session_get_model(scene.session));
    WAIT_UNTIL((scene.table = find(scene.window, has_type, "GtkColumnView")));
    settle(&scene);
    g_assert_nonnull(find(scene.window, has_text, "* · Sampled by a CPU-time timer"));

    select_named(&scene, "logit");
    g_assert_nonnull(find(scene.window, has_text, "≈285 ms"));
    g_assert_null(find(scene.window, has_text, "Hottest Functions"));
    select_named(&scene, "handle");
    g_assert_nonnull(find(scene.window, has_text, "Hottest Functions"));
    select_named(&scene, "validate");
    g_assert_nonnull(
        find(scene.window, has_text, "Estimated from 450 samples, to within about 10%"));
    g_assert_null(find(scene.window, has_text, "Trimmed Mean"));
}

int main(int argc, char **argv)
{
    scene_init(&argc, &argv);
    test_add("/estimates/the-window-marks-estimates", test_the_window_marks_estimates);
    return g_test_run();
}
