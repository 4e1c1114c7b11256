/* From a figure to its call, and around the timeline, with real clicks and key presses. */
#include "core/view/columns.h"
#include "record/plugin/device-commands.h"
#include "support/calls.h"
#include "support/scene.h"
#include "ui/timeline/timeline-private.h"

#include <prof.h>

#define QUICK_CALLS 100000
#define STALL_NS 50000000

SCENARIO(stall)
{
    PROF_SCOPE("work");
    checkpoint();
    for (int i = 0; i <= QUICK_CALLS; i++) {
        PROF_SCOPE("step");
        if (i == QUICK_CALLS / 3) {
            prof_note("the stall");
            g_usleep(STALL_NS / 1000);
        }
    }
    checkpoint();
}

static ProfTimeline *timeline_of(const Scene *scene)
{
    return find(scene->window, has_type, "ProfTimeline");
}

static gboolean has_picked(const Scene *scene, const char *name)
{
    const ProfCall *call = prof_session_get_call(scene->session);
    return call && call->series && g_str_equal(call->series->name, name);
}

static void assert_is_on_the_stall(const Scene *scene)
{
    WAIT_UNTIL(timeline_of(scene) && has_picked(scene, "step"));
    const ProfCall *call = prof_session_get_call(scene->session);
    ProfInterval view = timeline_of(scene)->window.interval;
    g_assert_cmpfloat(call->amount, >=, STALL_NS);
    g_assert_true(view.from <= call->begin && call->end <= view.to);
    g_assert_cmpint(view.to - view.from, <, 3 * (call->end - call->begin));
}

static Scene watch_the_stall(void)
{
    /* The ring holds it all, so that a busy machine cannot make the viewer miss it. */
    Scene scene = scene_attach("stall", "PROF_RING=16M");
    next_round(&scene);
    WAIT_UNTIL(count_shown(&scene, "step") == QUICK_CALLS + 1 &&
               prof_session_get_history(scene.session)->event_count > QUICK_CALLS);
    select_row(&scene, 2);
    settle(&scene);
    return scene;
}

static gboolean is_link(GtkWidget *widget, gconstpointer unused G_GNUC_UNUSED)
{
    return gtk_widget_has_css_class(widget, "jump");
}

static void click_the_max(const Scene *scene)
{
    point_at(find(scene->table, is_link, NULL), 0.8, 8);
    send_input("click 1");
}

static void test_one_click_on_the_max_lands_on_the_stall(void)
{
    g_auto(Scene) scene = watch_the_stall();
    click_the_max(&scene);
    assert_is_on_the_stall(&scene);
    g_assert_nonnull(find(find(scene.window, has_type, "ProfTimelinePage"), has_text, "the stall"));
}

static void test_a_histogram_bar_leads_to_such_a_call(void)
{
    g_auto(Scene) scene = watch_the_stall();
    GtkWidget *histogram = find(scene.window, has_type, "ProfHistogram");
    gtk_widget_grab_focus(histogram);
    send_input("key End Return");
    assert_is_on_the_stall(&scene);
    gtk_widget_grab_focus(histogram);
    send_input("key Home Return");
    WAIT_UNTIL(prof_session_get_call(scene.session)->amount < STALL_NS);
    g_assert_true(has_picked(&scene, "step"));
}

static void test_a_max_from_before_the_viewer_is_given_with_its_time(void)
{
    g_auto(Scene) scene = scene_open();
    scene.program = program_start("stall", "PROF_RING=64K");
    program_await_checkpoint(scene.program);
    program_continue(scene.program);
    scene_watch(&scene, scene.program);
    select_row(&scene, 2);
    settle(&scene);
    click_the_max(&scene);
    assert_is_on_the_stall(&scene);
    g_assert_nonnull(find(scene.window, has_text, "It came before the viewer attached*"));
    g_assert_nonnull(find(scene.window, has_text, "At ?:??.?????? in main › work"));
}

static void enqueue(void)
{
    PROF_SCOPE("submit");
    static ProfDeviceTrack *device;
    device = device ? device : prof_private_add_device("GPU");
    ProfCommandRecord command = {.track = device,
                                 .kind = PROF_KIND_KERNEL,
                                 .name = prof_private_name("advect"),
                                 .begin = prof_private_now(),
                                 .values = {1000000, 20000, PROF_NO_VALUE}};
    g_assert_true(prof_private_note_zone(&command.zone));
    g_usleep(2000);
    prof_private_add_command(&command, false);
}

SCENARIO(frames)
{

    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 10; i++) {
            PROF_BEGIN("frame");
            prof_note((char[]){(char)('0' + i), '\0'});
            enqueue();
            g_usleep(i == 6 ? 200000 : 10000);
            PROF_END("frame");
            prof_iteration();
        }
        checkpoint();
    }
}

static Scene watch_frames(void)
{
    Scene scene = scene_attach("frames", NULL);
    WAIT_UNTIL(prof_session_get_history(scene.session)->event_count >= 40);
    send_input("key alt+3 Home");
    WAIT_UNTIL(timeline_of(&scene) && !timeline_of(&scene)->window.follows);
    settle(&scene);
    return scene;
}

static gboolean has_picked_frame(const Scene *scene, const char *number)
{
    return has_picked(scene, "frame") &&
           g_str_equal(prof_session_get_call(scene->session)->note, number);
}

static int64_t span_of(const Scene *scene)
{
    return timeline_of(scene)->window.interval.to - timeline_of(scene)->window.interval.from;
}

static void test_keys_move_among_calls_and_lanes(void)
{
    g_auto(Scene) scene = watch_frames();
    send_input("key ctrl+f type frame");
    send_input("key Return Return Escape alt+3");
    WAIT_UNTIL(has_picked_frame(&scene, "1") && !prof_session_get_search(scene.session)->key);
    send_input("key Right Right Left");
    settle(&scene);
    WAIT_UNTIL(has_picked_frame(&scene, "2"));
    send_input("key Return Down");
    WAIT_UNTIL(has_picked(&scene, "submit"));
    send_input("key Down");
    WAIT_UNTIL(has_picked(&scene, "advect"));
    g_assert_cmpstr(prof_session_get_selection(scene.session)->name, ==, "advect");
    g_assert_nonnull(
        find(scene.window, has_text, "Enqueued in “submit” · waited 20.0 µs in the queue"));
    click(scene.window, "Go to Zone");
    g_assert_true(has_picked(&scene, "submit"));

    int64_t span = span_of(&scene);
    send_input("key plus");
    WAIT_UNTIL(span_of(&scene) < span);
    send_input("key End");
    WAIT_UNTIL(timeline_of(&scene)->window.follows);
}

static void test_it_follows_the_present_until_it_is_dragged_back(void)
{
    g_auto(Scene) scene = watch_frames();
    ProfTimeline *timeline = timeline_of(&scene);
    click(scene.window, "Follow");
    prof_timeline_zoom(timeline, 0.1);
    ProfTimestamp end = timeline->window.interval.to;
    next_round(&scene);
    WAIT_UNTIL(timeline->window.interval.to > end);

    point_at(timeline, 0.2, 300);
    send_input("mousedown 1 mousemove_relative 100 0 mousemove_relative 100 0 mouseup 1");
    WAIT_UNTIL(!timeline->window.follows && !timeline->drag.has_moved && timeline->drag.x > 300);
    end = timeline->window.interval.to;
    g_assert_cmpint(end, <, timeline->window.extent.to);
    next_round(&scene);
    WAIT_UNTIL(count_shown(&scene, "frame") == 30);
    g_assert_cmpint(timeline->window.interval.to, ==, end);

    int64_t span = span_of(&scene);
    send_input("click 4 click 4");
    WAIT_UNTIL(span_of(&scene) < span);
}

static void test_the_strip_leads_to_an_iteration_and_the_ruler_makes_a_range(void)
{
    g_auto(Scene) scene = watch_frames();
    ProfTimeline *timeline = timeline_of(&scene);
    gtk_widget_activate_action(GTK_WIDGET(scene.window), "session.pause", NULL);
    ProfCall longest;
    g_assert_true(prof_calls_find_longest_iteration(timeline->history, PROF_ALL_TIME, &longest));
    settle(&scene);
    ProfTimeScale whole = {timeline->window.extent, 1};
    point_at(timeline, prof_time_scale_x(&whole, (longest.begin + longest.end) / 2),
             timeline->ruler_top - 4);
    send_input("click 1");
    WAIT_UNTIL(has_picked(&scene, PROF_ITERATION_SPAN));
    g_assert_true(is_same_call(prof_session_get_call(scene.session), &longest));

    /* It now fills the middle half of the view, so just its own frame ends in here. */
    point_at(timeline, 0.5, timeline->lanes_top - 6);
    send_input("mousedown 1 mousemove_relative 100 0");
    point_at(timeline, 0.755, timeline->lanes_top - 6);
    send_input("mouseup 1");
    WAIT_UNTIL(count_shown(&scene, "frame") == 1);
    g_assert_nonnull(find(scene.window, has_text, "The figures cover the calls that ended in*"));
    send_input("key Escape Escape");
    WAIT_UNTIL(count_shown(&scene, "frame") == 10);
}

int main(int argc, char **argv)
{
    scene_init(&argc, &argv);
    test_add("/timeline/one-click-on-the-max-lands-on-the-stall",
             test_one_click_on_the_max_lands_on_the_stall);
    test_add("/timeline/a-histogram-bar-leads-to-such-a-call",
             test_a_histogram_bar_leads_to_such_a_call);
    test_add("/timeline/a-max-from-before-the-viewer-is-given-with-its-time",
             test_a_max_from_before_the_viewer_is_given_with_its_time);
    test_add("/timeline/keys-move-among-calls-and-lanes", test_keys_move_among_calls_and_lanes);
    test_add("/timeline/it-follows-the-present-until-it-is-dragged-back",
             test_it_follows_the_present_until_it_is_dragged_back);
    test_add("/timeline/the-strip-leads-to-an-iteration-and-the-ruler-makes-a-range",
             test_the_strip_leads_to_an_iteration_and_the_ruler_makes_a_range);
    return g_test_run();
}
