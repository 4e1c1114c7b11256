/* The Summary page, and arranging the views that its findings lead to. */
#include "support/scene.h"
#include "ui/common/settings.h"
#include "ui/timeline/timeline-private.h"

#include <prof.h>

static gpointer help(gpointer data)
{
    prof_thread_name("helper");
    PROF_SCOPE("help");
    g_usleep(10000);
    return data;
}

SCENARIO(stalls)
{
    PROF_SCOPE("all");
    g_autofree char *too_long = g_strnfill(300, 'x');
    prof_note(too_long);
    checkpoint();
    g_thread_join(g_thread_new(NULL, help, NULL));
    for (int i = 1; i <= 60; i++) {
        PROF_SCOPE("<b>frame");
        g_usleep(i % 15 ? 4000 : 200000);
    }
    checkpoint();
}

static gpointer await_type(const Scene *scene, const char *type)
{
    WAIT_UNTIL(find(scene->window, has_type, type));
    return find(scene->window, has_type, type);
}

static void test_a_finding_leads_to_its_evidence(void)
{
    g_auto(Scene) scene = scene_attach("stalls", NULL);
    send_input("key alt+0");
    WAIT_UNTIL(find(scene.window, has_text, "No findings so far"));
    WAIT_UNTIL(find(scene.window, has_text, "1 Note"));
    next_round(&scene);
    WAIT_UNTIL(find(scene.window, has_text, "? of the 60 calls of “<b>frame” took *"));
    settle(&scene);

    const GArray *rows = prof_session_get_model(scene.session)->wall_times;
    g_assert_cmpuint(rows->len, ==, 2);
    const ProfWallTime *helper = &g_array_index(rows, ProfWallTime, 1);
    g_assert_cmpfloat(helper->ns[PROF_PART_ZONES], >=, 10e6);
    g_assert_cmpfloat_with_epsilon(
        helper->ns[PROF_PART_ZONES] + helper->ns[PROF_PART_OUTSIDE],
        prof_session_get_model(scene.session)->whole->snapshot->runs->elapsed, 1);

    point_at(await_type(&scene, "ProfFindingsList"), 0.5, 20);
    send_input("click 1");
    await_type(&scene, "ProfTimeline");
    g_assert_cmpfloat(prof_session_get_call(scene.session)->amount, >=, 200e6);
    g_assert_cmpstr(prof_session_get_selection(scene.session)->name, ==, "<b>frame");
}

static void test_the_first_page_is_remembered(void)
{
    g_auto(Scene) scene = scene_attach("stalls", NULL);
    g_autofree char *path = program_dup_segment_path(scene.program);
    g_settings_reset(prof_settings(), "opens-overview");
    for (int opening = 0; opening < 2; opening++) {
        g_autoptr(ProfSession) session = prof_session_attach(path, NULL);
        prof_window_show_session(scene.window, session);
        GtkWidget *page = await_type(&scene, opening == 0 ? "ProfSummaryPage" : "ProfFlame");
        if (opening == 0)
            gtk_widget_activate(find(page, has_type, "GtkCheckButton"));
    }
}

static const ProfBand *first_band(const ProfTimeline *timeline)
{
    return &g_array_index(timeline->bands, ProfBand, 0);
}

static void test_lanes_are_arranged_by_pointer_and_keys(void)
{
    g_auto(Scene) scene = scene_attach("stalls", NULL);
    next_round(&scene);
    send_input("key alt+3");
    ProfTimeline *timeline = await_type(&scene, "ProfTimeline");
    WAIT_UNTIL(timeline->order->states->len == 2 && timeline->bands->len > 0);
    ProfLaneState *first = timeline->order->states->pdata[0],
                  *helper = timeline->order->states->pdata[1];
    send_input("key Home");
    settle(&scene);
    point_at(timeline, 0.3, timeline->lanes_top + 8);
    send_input("click 1");
    WAIT_UNTIL(first->is_collapsed);
    send_input("key alt+Down");
    WAIT_UNTIL(first_band(timeline)->state == helper);
    send_input("key p c");
    WAIT_UNTIL(first_band(timeline)->state == first && !first->is_collapsed);
    g_assert_true(prof_timeline_is_held(timeline, first_band(timeline)));

    point_at(timeline, 0.07, timeline->lanes_top + 8);
    send_input("mousedown 1");
    settle(&scene);
    point_at(timeline, 0.07, timeline->scrolled_top + 8);
    settle(&scene);
    send_input("mouseup 1");
    WAIT_UNTIL(!first->is_pinned);
}

static void test_zones_have_cards_and_the_flame_takes_what_it_needs(void)
{
    g_auto(Scene) scene = scene_attach("stalls", NULL);
    next_round(&scene);
    GtkWidget *flame = await_type(&scene, "ProfFlame"), *viewport = gtk_widget_get_parent(flame);
    WAIT_UNTIL(count_shown(&scene, "<b>frame") == 60);
    settle(&scene);
    int needed;
    gtk_widget_measure(flame, GTK_ORIENTATION_VERTICAL, -1, &needed, NULL, NULL, NULL);
    WAIT_UNTIL(gtk_widget_get_height(viewport) == needed);

    send_input("key alt+2");
    GtkWidget *page = await_type(&scene, "ProfKernelsPage");
    WAIT_UNTIL(find(page, has_text, "60 calls*") && find(page, has_text, "1 call"));
    GtkWidget *single =
        gtk_widget_get_ancestor(find(page, has_text, "1 call"), GTK_TYPE_FLOW_BOX_CHILD);
    g_assert_null(find(single, has_type, "ProfHistogram"));
    gtk_widget_activate(find(page, has_type, "GtkCheckButton"));
    WAIT_UNTIL(find(page, has_text, "Later calls: mean *"));
}

int main(int argc, char **argv)
{
    scene_init(&argc, &argv);
    test_add("/summary/evidence", test_a_finding_leads_to_its_evidence);
    test_add("/summary/first-page", test_the_first_page_is_remembered);
    test_add("/summary/lanes", test_lanes_are_arranged_by_pointer_and_keys);
    test_add("/summary/cards", test_zones_have_cards_and_the_flame_takes_what_it_needs);
    return g_test_run();
}
