/* Looks inside the real window while a second process records. */
#include "core/view/columns.h"
#include "support/inspect.h"
#include "support/scene.h"
#include "ui/common/settings.h"
#include "ui/flame/flame.h"
#include "ui/kernels/kernel-card.h"

#include "record/plugin/device-commands.h"

#include <prof.h>

#define SPANS 120

/* Each round reverses the order of the spans' totals, and adds one more. */
SCENARIO(rounds)
{
    ProfDeviceTrack *device = NULL;
    for (uint64_t round = 0, scale = 1000; round < 3; round++, scale *= 1000) {
        PROF_BEGIN("<b>frame</b> & co");
        for (uint64_t i = 0; i < SPANS + round; i++) {
            g_autofree char *name = g_strdup_printf("span %d", (int)i);
            prof_record(name, scale * (round % 2 ? i + 1 : 200 - i));
        }
        for (int i = 0; i < 2; i++) {
            PROF_SCOPE("solve");
            device = device ? device : prof_private_add_device("GPU");
            ProfCommandRecord command = {.track = device,
                                         .kind = PROF_KIND_KERNEL,
                                         .name = prof_private_name("advect"),
                                         .begin = prof_private_now(),
                                         .values = {4321, 0, PROF_NO_VALUE}};
            g_assert_true(prof_private_note_zone(&command.zone));
            prof_private_add_command(&command, false);
            g_usleep(1000);
        }
        checkpoint();
        PROF_END("<b>frame</b> & co");
    }
    PROF_END("stray");
}

static Scene attach(void)
{
    Scene scene = scene_open();
    WAIT_UNTIL(find(scene.window, has_text, "PROF_SCOPE(*"));
    scene.program = program_start("rounds", NULL);
    program_await_checkpoint(scene.program);
    WAIT_UNTIL(find(scene.window, has_text, "Running"));
    gtk_widget_activate(find(scene.window, has_type, "AdwActionRow"));
    WAIT_UNTIL(find(scene.window, is_selected_row, "solve"));
    scene.session = prof_window_get_session(scene.window);
    scene.table = find(scene.window, has_type, "GtkColumnView");
    settle(&scene);
    return scene;
}

static void test_attaching_selects_the_hottest_zone_and_shows_names_as_text(void)
{
    g_auto(Scene) scene = attach();
    g_assert_cmpstr(prof_session_get_selection(scene.session)->name, ==, "solve");
    g_assert_nonnull(find(scene.table, has_text, "<b>frame</b> & co"));
    GtkWidget *details = find(scene.window, has_type, "ProfDetails");
    g_assert_nonnull(find(details, has_text, "main › <b>frame</b> & co"));
    g_assert_nonnull(find(details, has_type, "ProfHistogram"));
}

static void test_selection_expansion_and_scroll_hold_under_updates(void)
{
    g_auto(Scene) scene = attach();
    guint rows = count_rows(&scene);
    g_signal_emit_by_name(scene.table, "activate", rows - 4);
    g_assert_cmpuint(count_rows(&scene), ==, rows - 3);
    ProfViewNode *chosen = select_row(&scene, 3);
    GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(scene.table));
    settle(&scene);
    gtk_adjustment_set_value(scroll, 1500);
    settle(&scene);
    g_assert_cmpfloat(gtk_adjustment_get_value(scroll), ==, 1500);

    next_round(&scene);
    WAIT_UNTIL(gtk_single_selection_get_selected(rows_of(&scene)) > SPANS - 5);
    settle(&scene);
    g_assert_true(prof_session_get_selection(scene.session) == chosen);
    g_assert_cmpuint(count_rows(&scene), ==, rows - 3 + 1);

    /* If the new row came in above the view, GTK makes up for it. */
    double row_height = gtk_adjustment_get_upper(scroll) / count_rows(&scene);
    double moved = gtk_adjustment_get_value(scroll) - 1500;
    g_assert_true(moved == 0 || G_APPROX_VALUE(moved, row_height, 1));
}

static void move_pointer(const Scene *scene, const char *place, gboolean is_over_table)
{
    send_input("mousemove %s", place);
    GtkWidget *table = GTK_WIDGET(scene->table);
    WAIT_UNTIL(!!(gtk_widget_get_state_flags(table) & GTK_STATE_FLAG_PRELIGHT) == is_over_table);
}

static void test_rows_hold_under_the_pointer_and_sort_when_it_leaves(void)
{
    g_auto(Scene) scene = attach();
    select_row(&scene, 3);
    move_pointer(&scene, "400 750", TRUE);
    next_round(&scene);
    program_kill(scene.program);
    WAIT_UNTIL(find(scene.window, has_text, "The program was killed or crashed*"));

    /* Long enough for the last view model, so that only the pointer can start the sort. */
    gint64 quiet = g_get_monotonic_time() + G_TIME_SPAN_SECOND;
    WAIT_UNTIL(g_get_monotonic_time() > quiet);
    g_assert_cmpuint(gtk_single_selection_get_selected(rows_of(&scene)), ==, 3);
    move_pointer(&scene, "640 110", FALSE);
    WAIT_UNTIL(gtk_single_selection_get_selected(rows_of(&scene)) > SPANS - 5);
}

static void test_a_header_sorts_the_flat_table(void)
{
    g_auto(Scene) scene = attach();
    click(scene.window, "By Name");
    WAIT_UNTIL(count_rows(&scene) == SPANS + 3);
    GListModel *columns = gtk_column_view_get_columns(scene.table);
    g_autoptr(GtkColumnViewColumn) name = g_list_model_get_item(columns, PROF_COLUMN_NAME);
    g_autoptr(GtkColumnViewColumn) mean = g_list_model_get_item(columns, PROF_COLUMN_MEAN);
    gtk_column_view_sort_by_column(scene.table, name, GTK_SORT_DESCENDING);
    g_assert_cmpstr(select_row(&scene, 0)->name, ==, "span 119");
    gtk_column_view_sort_by_column(scene.table, mean, GTK_SORT_DESCENDING);
    g_assert_cmpstr(select_row(&scene, 0)->name, ==, "advect");
    WAIT_UNTIL(find(scene.table, is_selected_row, "4.32 µs"));
}

static void test_one_selection_runs_through_every_view(void)
{
    g_auto(Scene) scene = attach();
    gtk_widget_activate_action(GTK_WIDGET(scene.window), "session.page", "s", "kernels");
    WAIT_UNTIL(find(scene.window, has_text, "2 calls · mean 4.32 µs*"));
    GtkFlowBoxChild *card = find(scene.window, has_type, "ProfKernelCard");
    g_assert_false(gtk_flow_box_child_is_selected(card));
    gtk_widget_activate(GTK_WIDGET(card));
    ProfViewNode *kernel = prof_session_get_selection(scene.session);
    g_assert_cmpstr(kernel->name, ==, "advect");
    WAIT_UNTIL(find(find(scene.window, has_type, "ProfCallsList"), has_text, "4.32 µs"));

    /* Against the wall time, the kernel is too narrow to have a box. */
    g_settings_set_boolean(prof_settings(), "one-scale", FALSE);
    gtk_widget_activate_action(GTK_WIDGET(scene.window), "session.page", "s", "overview");
    WAIT_UNTIL(find(scene.table, is_selected_row, "advect*"));
    graphene_rect_t area;
    g_assert_true(
        prof_flame_get_node_area(find(scene.window, has_type, "ProfFlame"), kernel, &area));
    select_row(&scene, 1);
    g_assert_false(gtk_flow_box_child_is_selected(card));
}

static void test_the_flame_zooms_in_and_back_out(void)
{
    g_auto(Scene) scene = attach();
    ProfFlame *flame = find(scene.window, has_type, "ProfFlame");
    ProfViewNode *solve = prof_session_get_selection(scene.session);
    prof_flame_zoom_to(flame, solve->root);
    prof_flame_zoom_to(flame, solve);
    next_round(&scene);
    WAIT_UNTIL(count_shown(&scene, "solve") == 4);
    graphene_rect_t area;
    g_assert_true(prof_flame_get_node_area(flame, solve, &area));
    g_assert_cmpfloat(area.size.width, ==, gtk_widget_get_width(GTK_WIDGET(flame)));

    g_assert_true(prof_flame_zoom_back(flame));
    g_assert_true(prof_flame_get_zoom(flame) == solve->root);
    click(scene.window, "Whole Program");
    g_assert_null(prof_flame_get_zoom(flame));
}

static void test_pause_holds_the_figures_and_a_kill_is_told(void)
{
    g_auto(Scene) scene = attach();
    gtk_widget_activate_action(GTK_WIDGET(scene.window), "session.pause", NULL);
    next_round(&scene);
    program_kill(scene.program);
    WAIT_UNTIL(find(scene.window, has_text, "Died"));
    g_assert_nonnull(find(scene.window, has_text, "Paused"));
    g_assert_cmpuint(count_shown(&scene, "solve"), ==, 2);

    gtk_widget_activate_action(GTK_WIDGET(scene.window), "session.pause", NULL);
    WAIT_UNTIL(find(scene.window, has_text, "The program was killed or crashed*"));
    g_assert_nonnull(find(scene.table, has_text, "<b>frame</b> & co  Open at the end"));
    g_assert_cmpuint(count_shown(&scene, "solve"), ==, 4);
}

static void test_after_an_exit_the_figures_and_losses_stay(void)
{
    g_auto(Scene) scene = attach();
    next_round(&scene);
    next_round(&scene);
    program_continue(scene.program);
    program_finish_quietly(scene.program);
    WAIT_UNTIL(find(scene.window, has_text, "The program exited after*"));
    g_assert_nonnull(find(scene.window, has_text, "1 Loss"));
    g_assert_cmpuint(count_shown(&scene, "solve"), ==, 6);

    gtk_window_close(GTK_WINDOW(scene.window));
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    GList *question = windows;
    while (question && !ADW_IS_MESSAGE_DIALOG(question->data))
        question = question->next;
    g_assert_true(question && gtk_widget_get_visible(GTK_WIDGET(scene.window)));
    gtk_window_close(question->data);
}

static void test_switching_the_table_while_scrolled_upsets_nothing(void)
{
    g_auto(Scene) scene = attach();
    select_row(&scene, count_rows(&scene) - 1);
    for (int i = 0; i < 4; i++) {
        click(scene.window, i % 2 ? "Tree" : "By Name");
        settle(&scene);
        WAIT_UNTIL(find(scene.table, is_selected_row, "advect*"));
        g_assert_nonnull(find(scene.table, has_text, "Stddev"));
    }
}

static uint64_t blocks;

static uint64_t read_blocks(void *unused G_GNUC_UNUSED)
{
    return blocks;
}

static void allocate_in(const char *zone, uint64_t count)
{
    prof_begin(zone);
    prof_note("<i>noted</i>");
    blocks += count;
    prof_end(zone);
}

SCENARIO(metrics)
{
    prof_describe("few", "<b>described</b>");
    prof_instrument_add("<heap>", "blocks", read_blocks, NULL);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 2; i++) {
            allocate_in("few", 111);
            allocate_in("many", 333);
        }
        prof_counter("level", -7.25);
        checkpoint();
        prof_reset();
        checkpoint();
    }
}

static Scene attach_to_metrics(void)
{
    Scene scene = scene_open();
    scene.program = program_start("metrics", NULL);
    program_await_checkpoint(scene.program);
    WAIT_UNTIL(find(scene.window, has_text, "Running"));
    gtk_widget_activate(find(scene.window, has_type, "AdwActionRow"));
    WAIT_UNTIL(find(scene.window, has_text, "-7.25"));
    scene.session = prof_window_get_session(scene.window);
    scene.table = find(scene.window, has_type, "GtkColumnView");
    ProfViewNode *thread = prof_session_get_view_nodes(scene.session)->by_path->children->pdata[0];
    prof_session_select(scene.session, thread->children->pdata[0]);
    return scene;
}

static void choose_metric(const Scene *scene, const char *title)
{
    GtkDropDown *chooser = find(scene->window, has_type, "GtkDropDown");
    GtkStringList *titles = GTK_STRING_LIST(gtk_drop_down_get_model(chooser));
    guint place = 0;
    while (!g_str_equal(gtk_string_list_get_string(titles, place), title))
        place++;
    gtk_drop_down_set_selected(chooser, place);
    WAIT_UNTIL(find(chooser, has_text, title));
}

static void test_every_view_switches_to_another_metric_even_while_paused(void)
{
    g_auto(Scene) scene = attach_to_metrics();
    GtkWidget *details = find(scene.window, has_type, "ProfDetails");
    g_assert_nonnull(find(details, has_text, "<b>described</b>"));
    g_assert_nonnull(find(details, has_text, "Slowest with a note, *: <i>noted</i>"));
    WAIT_UNTIL(find(find(details, has_type, "ProfCallsList"), has_text, "<i>noted</i>"));

    prof_session_set_paused(scene.session, TRUE);
    choose_metric(&scene, "<heap> (blocks)");
    WAIT_UNTIL(find(scene.table, has_text, "666"));
    g_assert_nonnull(find(details, has_text, "25.0% of this thread’s total"));
    g_assert_null(find(details, has_type, "ProfCallsList"));

    ProfViewNode *few = prof_session_get_selection(scene.session);
    ProfFlame *flame = find(scene.window, has_type, "ProfFlame");
    graphene_rect_t area;
    WAIT_UNTIL(gtk_widget_get_width(GTK_WIDGET(flame)) > 0);
    g_assert_true(prof_flame_get_node_area(flame, few, &area));
    g_assert_cmpfloat_with_epsilon(area.size.width, gtk_widget_get_width(GTK_WIDGET(flame)) / 4.0,
                                   2);
    g_assert_cmpuint(prof_bucket_list_get(few->node->figures->buckets, 0).high, ==, 111);

    choose_metric(&scene, "Time");
    WAIT_UNTIL(find(scene.table, has_text, "-7.25"));
}

static void test_a_reset_empties_the_views_and_the_selection_comes_back(void)
{
    g_auto(Scene) scene = attach_to_metrics();
    choose_metric(&scene, "<heap> (blocks)");
    next_round(&scene);
    WAIT_UNTIL(find(scene.window, has_text, "*since a reset") && count_shown(&scene, NULL) == 0);
    next_round(&scene);
    WAIT_UNTIL(count_shown(&scene, NULL) == 4 && find(scene.table, has_text, "888"));
    g_assert_cmpstr(prof_session_get_selection(scene.session)->name, ==, "few");
}

static void test_the_figures_outlive_a_file_that_is_cut_short(void)
{
    g_auto(Scene) scene = attach_to_metrics();
    g_autofree char *path = program_dup_segment_path(scene.program);
    g_assert_no_errno(truncate(path, 0));
    WAIT_UNTIL(find(scene.window, has_text, "*file was cut short*"));
    choose_metric(&scene, "<heap> (blocks)");
    WAIT_UNTIL(find(scene.table, has_text, "666"));
}

int main(int argc, char **argv)
{
    scene_init(&argc, &argv);
    test_add("/window/attaching-selects-the-hottest-zone-and-shows-names-as-text",
             test_attaching_selects_the_hottest_zone_and_shows_names_as_text);
    test_add("/window/selection-expansion-and-scroll-hold-under-updates",
             test_selection_expansion_and_scroll_hold_under_updates);
    test_add("/window/rows-hold-under-the-pointer-and-sort-when-it-leaves",
             test_rows_hold_under_the_pointer_and_sort_when_it_leaves);
    test_add("/window/a-header-sorts-the-flat-table", test_a_header_sorts_the_flat_table);
    test_add("/window/one-selection-runs-through-every-view",
             test_one_selection_runs_through_every_view);
    test_add("/window/the-flame-zooms-in-and-back-out", test_the_flame_zooms_in_and_back_out);
    test_add("/window/pause-holds-the-figures-and-a-kill-is-told",
             test_pause_holds_the_figures_and_a_kill_is_told);
    test_add("/window/after-an-exit-the-figures-and-losses-stay",
             test_after_an_exit_the_figures_and_losses_stay);
    test_add("/window/switching-the-table-while-scrolled-upsets-nothing",
             test_switching_the_table_while_scrolled_upsets_nothing);
    test_add("/window/every-view-switches-to-another-metric",
             test_every_view_switches_to_another_metric_even_while_paused);
    test_add("/window/the-figures-outlive-a-file-that-is-cut-short",
             test_the_figures_outlive_a_file_that_is_cut_short);
    test_add("/window/reset", test_a_reset_empties_the_views_and_the_selection_comes_back);
    return g_test_run();
}
