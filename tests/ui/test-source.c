/* The Source page, the way from it to an editor, and a sampled call's waits. */
#include "core/discovery/open-segment.h"
#include "core/live/run-samples.h"
#include "segment/ticks.h"
#include "support/scene.h"
#include "ui/code/code-lines.h"
#include "ui/common/settings.h"
#include "ui/timeline/timeline-private.h"

#include <glib/gstdio.h>
#include <prof.h>
#include <utime.h>

#define ZONE_LINE 300

static void far_down(void);

SCENARIO(one_zone)
{
    far_down();
    checkpoint();
}

static void write_source(const char *path, time_t modified_at)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int line = 1; line <= 3 * ZONE_LINE; line++)
        g_string_append_printf(text, "step(%d);\n", line);
    g_assert_true(g_file_set_contents(path, text->str, -1, NULL));
    g_assert_no_errno(g_utime(path, &(struct utimbuf){modified_at, modified_at}));
}

static gboolean is_in_view(gpointer lines, const char *text)
{
    GtkWidget *label = find(lines, has_text, text);
    graphene_rect_t area;
    return label && gtk_widget_compute_bounds(label, lines, &area) && area.origin.y >= 0 &&
           area.origin.y < (float)gtk_widget_get_height(lines);
}

static ProfCodeLines *await_the_zones_line(const Scene *scene)
{
    WAIT_UNTIL(find(scene->window, has_type, "ProfCodeLines"));
    ProfCodeLines *lines = find(scene->window, has_type, "ProfCodeLines");
    WAIT_UNTIL(is_in_view(lines, "step(300);"));
    g_assert_cmpuint(prof_code_lines_get_selected(lines), ==, ZONE_LINE);
    return lines;
}

static void test_the_page_goes_to_the_zone_and_says_when_the_file_has_changed(void)
{
    write_source("my work.c", 1000);
    g_auto(Scene) scene = scene_attach("one_zone", NULL);
    send_input("key alt+5");
    await_the_zones_line(&scene);
    g_assert_null(find(scene.window, has_text, "*the lines may be wrong*"));

    write_source("my work.c", time(NULL) + 1000);
    send_input("key alt+1");
    WAIT_UNTIL(!find(scene.window, has_type, "ProfCodeLines"));
    send_input("key alt+5");
    WAIT_UNTIL(find(scene.window, has_text, "This file has changed since the program started*"));
}

static void test_a_missing_file_is_found_in_the_chosen_folder(void)
{
    g_auto(Scene) scene = scene_attach("one_zone", NULL);
    click(find(scene.window, has_type, "ProfDetails"), "my work.c:300");
    WAIT_UNTIL(find(scene.window, has_text, "Cannot find “my work.c”*"));
    g_assert_no_errno(g_mkdir("elsewhere", 0700));
    write_source("elsewhere/my work.c", 1000);
    g_autofree char *folder = g_canonicalize_filename("elsewhere", NULL);
    g_settings_set_string(prof_settings(), "source-folder", folder);
    await_the_zones_line(&scene);
    g_settings_reset(prof_settings(), "source-folder");
}

static void test_the_editor_gets_the_file_and_the_line(void)
{
    write_source("my work.c", 1000);
    g_settings_set_string(prof_settings(), "editor", "touch {file}.{line}");
    g_auto(Scene) scene = scene_attach("one_zone", NULL);
    send_input("key ctrl+u");
    WAIT_UNTIL(g_file_test("my work.c.300", G_FILE_TEST_EXISTS));

    send_input("key alt+5");
    ProfCodeLines *lines = await_the_zones_line(&scene);
    g_assert_true(gtk_widget_child_focus(GTK_WIDGET(lines), GTK_DIR_TAB_FORWARD));
    send_input("key Down Return");
    WAIT_UNTIL(g_file_test("my work.c.301", G_FILE_TEST_EXISTS));
    point_at(find(lines, has_text, "step(302);"), 0.5, 5);
    send_input("click --repeat 2 --delay 20 1");
    WAIT_UNTIL(g_file_test("my work.c.302", G_FILE_TEST_EXISTS));
    g_settings_reset(prof_settings(), "editor");
}

/* Samples on two lines of a file, and one wait that began with the run. */
static void publish_samples(const Scene *scene, const char *file)
{
    g_autofree char *path = program_dup_segment_path(scene->program);
    g_auto(ProfSegmentView) view;
    g_assert_true(prof_segment_open(&view, path, NULL));
    ProfRef root = prof_segment_view_next_track(&view, NULL, NULL)->root;
    struct {
        ProfSamplesHeader header;
        ProfSampleNode nodes[3];
        ProfSampleWait wait;
        char texts[512];
    } samples = {{PROF_SAMPLES_MAGIC, PROF_SAMPLES_VERSION, PROF_SAMPLED_BY_PERF, .node_count = 3,
                  .wait_count = 1, .text_size = 512, .waits_ever = 1, .period = 1000000},
                 {{.kind = PROF_SAMPLE_THREAD, .key = 1, .detail = root},
                  {PROF_SAMPLE_LINE, 0, 6, 301, 17, 17000000},
                  {PROF_SAMPLE_LINE, 0, 6, 800, 123, 123000000}},
                 {prof_segment_view_header(&view)->start_ticks, 600 * PROF_NS_PER_SECOND, root,
                  PROF_THREAD_BLOCKED},
                 "\0main"};
    g_strlcpy(samples.texts + 6, file, sizeof samples.texts - 6);
    ProfRunId id = prof_run_id_of(&view);
    memcpy(samples.header.run_id, id.bytes, sizeof id.bytes);
    g_autoptr(GBytes) bytes = g_bytes_new(&samples, sizeof samples);
    prof_run_samples_install();
    prof_run_samples_publish(id, bytes, TRUE);
}

static void test_samples_lead_to_the_file_and_its_hot_lines(void)
{
    g_assert_no_errno(g_mkdir("src", 0700));
    write_source("src/my work.c", 1000);
    g_autofree char *file = g_canonicalize_filename("src/my work.c", NULL);
    g_auto(Scene) scene = scene_attach("one_zone", NULL);
    publish_samples(&scene, file);
    send_input("key alt+5");
    ProfCodeLines *lines = await_the_zones_line(&scene);
    GtkWidget *warm = gtk_widget_get_parent(find(lines, has_text, "step(301);"));
    g_assert_true(find(warm, has_text, "17") && find(warm, has_text, "≈17.0 ms"));
    g_assert_true(gtk_widget_has_css_class(warm, "warm"));
    click(scene.window, "Next Hot Line");
    WAIT_UNTIL(is_in_view(lines, "step(800);"));
    g_assert_true(gtk_widget_has_css_class(
        gtk_widget_get_parent(find(lines, has_text, "step(800);")), "hot"));
}

static void test_a_picked_call_says_that_it_was_blocked_once_that_is_known(void)
{
    g_auto(Scene) scene = scene_attach("one_zone", NULL);
    WAIT_UNTIL(prof_session_get_history(scene.session)->event_count == 1);
    send_input("key ctrl+j");
    WAIT_UNTIL(find(scene.window, has_type, "ProfTimelinePage"));
    GtkWidget *page = find(scene.window, has_type, "ProfTimelinePage");
    g_assert_null(find(page, has_text, "*locked"));

    publish_samples(&scene, "/other.c");
    WAIT_UNTIL(find(page, has_text, "*s blocked") &&
               find(page, has_text, "Waiting for a processor"));
    ProfTimeline *timeline = find(page, has_type, "ProfTimeline");
    g_autofree char *tooltip =
        prof_timeline_describe_waits(timeline, prof_session_get_call(scene.session)->series->lane,
                                     gtk_widget_get_width(GTK_WIDGET(timeline)) / 2.0);
    assert_matches(tooltip, "^Blocked · ");
}

int main(int argc, char **argv)
{
    scene_init(&argc, &argv);
    test_add("/source/the-page-goes-to-the-zone-and-says-when-the-file-has-changed",
             test_the_page_goes_to_the_zone_and_says_when_the_file_has_changed);
    test_add("/source/a-missing-file-is-found-in-the-chosen-folder",
             test_a_missing_file_is_found_in_the_chosen_folder);
    test_add("/source/the-editor-gets-the-file-and-the-line",
             test_the_editor_gets_the_file_and_the_line);
    test_add("/source/samples-lead-to-the-file-and-its-hot-lines",
             test_samples_lead_to_the_file_and_its_hot_lines);
    test_add("/source/a-picked-call-says-that-it-was-blocked-once-that-is-known",
             test_a_picked_call_says_that_it_was_blocked_once_that_is_known);
    return g_test_run();
}

#line 298 "my work.c"
static void far_down(void)
{
    PROF_SCOPE("work");
    g_usleep(1000);
}
