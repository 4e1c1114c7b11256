/* The viewer on a large, busy program: how long its main loop stalls, what it costs at rest, and
 * whether its memory levels off. */
#include "measure.h"
#include "support/scene.h"
#include "ui/timeline/timeline.h"

#include <inttypes.h>
#include <poll.h>
#include <prof.h>

#define STAGES 100
#define STEPS 1000
#define STAGE_PAUSE_US 2000
#define HISTORY_EVENTS 5000000
#define PHASE_SECONDS 15
#define ZOOM_STEPS 40
#define STALL_GOAL_MS 33
#define REST_GOAL_PERCENT 1.0
#define GROWTH_GOAL_PERCENT 5.0

static void record_until_told(void)
{
    static char names[STEPS][16];
    for (int i = 0; i < STEPS; i++)
        g_snprintf(names[i], sizeof *names, "part %d", i);
    while (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) == 0) {
        for (int stage = 0; stage < STAGES; stage++) {
            prof_begin(names[stage]);
            for (int step = 0; step < STEPS; step++) {
                prof_begin(names[step]);
                prof_end(names[step]);
            }
            g_usleep(STAGE_PAUSE_US);
            prof_end(names[stage]);
        }
    }
}

SCENARIO(large)
{
    PROF_SCOPE("run");
    checkpoint();
    record_until_told();
    checkpoint();
    checkpoint();
}

static GArray *stalls;

/* A stall runs from one poll to the next. Wake-ups with no work to speak of would dilute them. */
static gint poll_and_time(GPollFD *files, guint count, gint timeout)
{
    static gint64 woke_at;
    double ms = (double)(g_get_monotonic_time() - woke_at) / G_TIME_SPAN_MILLISECOND;
    if (stalls && ms >= 1)
        g_array_append_val(stalls, ms);
    gint result = g_poll(files, count, timeout);
    woke_at = g_get_monotonic_time();
    return result;
}

static void run_for(guint seconds)
{
    g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
    g_timeout_add_once(1000 * seconds, (GSourceOnceFunc)g_main_loop_quit, loop);
    g_main_loop_run(loop);
}

static const char *verdict(gboolean met)
{
    return met ? "met" : "MISSED";
}

static gboolean measure_stalls(const char *what)
{
    run_for(1);
    g_autoptr(GArray) times = stalls = g_array_new(FALSE, FALSE, sizeof(double));
    run_for(PHASE_SECONDS);
    stalls = NULL;
    g_array_sort(times, compare_doubles);
    const double *ms = (const double *)(void *)times->data;
    double p99 = ms[(times->len * 99 + 99) / 100 - 1];
    printf("  %-34s %5u stalls: median %4.1f, p99 %4.1f, longest %5.1f; %s\n", what, times->len,
           ms[times->len / 2], p99, ms[times->len - 1], verdict(p99 < STALL_GOAL_MS));
    return p99 < STALL_GOAL_MS;
}

/* A step in each frame, between the whole history and a few calls. */
static gboolean zoom(GtkWidget *timeline, GdkFrameClock *clock, gpointer unused G_GNUC_UNUSED)
{
    gint64 step = gdk_frame_clock_get_frame_counter(clock) % (2L * ZOOM_STEPS);
    if (step == 0)
        prof_timeline_show_all(PROF_TIMELINE(timeline));
    else
        prof_timeline_zoom(PROF_TIMELINE(timeline), step <= ZOOM_STEPS ? 0.7 : 1 / 0.7);
    return G_SOURCE_CONTINUE;
}

/* What a user does in the overview, ten times a second. */
static gboolean browse(gpointer data)
{
    static guint step;
    static const char *const searches[] = {"p", "part 7", "part 77", NULL};
    static const char *const tables[] = {"By Name", "Callers", "Tree"};
    const Scene *scene = data;
    if (++step % 25 == 0)
        click(scene->window, tables[step / 25 % G_N_ELEMENTS(tables)]);
    else if (step % 2 == 0)
        prof_session_set_search(scene->session, searches[step / 2 % G_N_ELEMENTS(searches)]);
    else if (count_rows(scene) > 0)
        select_row(scene, step % MIN(count_rows(scene), 10));
    return G_SOURCE_CONTINUE;
}

static void show_page(const Scene *scene, const char *name)
{
    gtk_widget_activate_action(GTK_WIDGET(scene->window), "session.page", "s", name);
    settle(scene);
}

static gboolean measure_views(const Scene *scene)
{
    const ProfHistory *history = prof_session_get_history(scene->session);
    while (history->event_count < HISTORY_EVENTS)
        run_for(1);
    printf("\nMain-loop stalls in ms, with %u paths and from %" PRIu64
           " events; goal: 99 %% under %d\n",
           (guint)prof_session_get_model(scene->session)->by_path->node_count, history->event_count,
           STALL_GOAL_MS);
    guint browsing = g_timeout_add(100, browse, (gpointer)scene);
    gboolean met = measure_stalls("the overview, searching, selecting");
    g_source_remove(browsing);
    click(scene->window, "Tree");
    prof_session_set_search(scene->session, NULL);
    show_page(scene, "timeline");
    met &= measure_stalls("the timeline, following");
    GtkWidget *timeline = find(scene->window, has_type, "ProfTimeline");
    guint zooming = gtk_widget_add_tick_callback(timeline, zoom, NULL, NULL);
    met &= measure_stalls("the timeline, zooming");
    prof_session_set_search(scene->session, "part 77");
    met &= measure_stalls("the same during a search");
    gtk_widget_remove_tick_callback(timeline, zooming);
    prof_timeline_set_following(PROF_TIMELINE(timeline), TRUE);
    prof_session_set_search(scene->session, NULL);
    show_page(scene, "overview");
    return met;
}

static gboolean measure_memory(const Scene *scene)
{
    printf("\nResident, with the history full; goal: growth under %.0f %% in the last minute\n",
           GROWTH_GOAL_PERCENT);
    long first = 0, last = 0;
    for (int minute = 0; minute < 3; minute++) {
        /* A reading is tens of megabytes, and comes and goes. */
        first = last;
        last = 0;
        for (int second = 0; second < 60; second++) {
            run_for(1);
            last = MAX(last, resident_kib());
        }
        printf("  at most %ld MiB up to second %.0f of the run\n", last / 1024,
               (double)prof_session_get_model(scene->session)->whole->covers.to / 1e9);
    }
    double growth = 100.0 * (double)(last - first) / (double)first;
    printf("  growth %.1f %%; %s\n", growth, verdict(growth < GROWTH_GOAL_PERCENT));
    return growth < GROWTH_GOAL_PERCENT;
}

static gboolean measure_rest(const char *what, guint seconds)
{
    run_for(PHASE_SECONDS / 2);
    clock_t before = clock();
    run_for(seconds);
    double percent = 100.0 * (double)(clock() - before) / CLOCKS_PER_SEC / seconds;
    printf("  %-34s %.2f %%; %s\n", what, percent, verdict(percent < REST_GOAL_PERCENT));
    return percent < REST_GOAL_PERCENT;
}

int main(int argc, char **argv)
{
    scene_init(&argc, &argv);
    g_main_context_set_poll_func(NULL, poll_and_time);
    g_autofree char *folder = g_dir_make_tmp("libprof-bench-XXXXXX", NULL);
    g_setenv("PROF_DIR", folder, TRUE);
    g_auto(Scene) scene = scene_open();
    scene.program = program_start("large", NULL);
    scene_watch(&scene, scene.program);
    program_continue(scene.program);
    gboolean met = measure_views(&scene);
    met &= measure_memory(&scene);

    printf("\nThe viewer's share of a core; goal: under %.0f %%\n", REST_GOAL_PERCENT);
    gtk_widget_activate_action(GTK_WIDGET(scene.window), "session.pause", NULL);
    met &= measure_rest("paused, on a busy program", PHASE_SECONDS);
    gtk_widget_activate_action(GTK_WIDGET(scene.window), "session.pause", NULL);
    program_continue(scene.program);
    /* Long enough to take in the readings that keep an open zone's time current. */
    met &= measure_rest("on a program that records nothing", 4 * PHASE_SECONDS);
    program_continue(scene.program);
    program_finish_quietly(scene.program);
    rmdir(folder);
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
