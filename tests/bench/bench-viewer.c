/* bench-viewer PROF_CLI: the viewer on a large, busy program. Its memory, how often its totals
 * refresh, how long its main loop stalls and what it costs at rest; and the memory of a report. */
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
#define SAMPLE_MS 70
#define EXPANDED_CALLERS 5
#define ZOOM_STEPS 40
#define STALL_GOAL_MS 33
#define REST_GOAL_PERCENT 1.0
#define MEMORY_GOAL_MIB 480
#define GROWTH_GOAL_PERCENT 1.0
#define CALLERS_GOAL_PERCENT 10
#define REFRESH_GOAL_HZ 2
#define REPORT_GOAL_MIB 120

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

static void run_for_ms(guint ms)
{
    g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
    g_timeout_add_once(ms, (GSourceOnceFunc)g_main_loop_quit, loop);
    g_main_loop_run(loop);
}

static void run_for(guint seconds)
{
    run_for_ms(1000 * seconds);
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
    show_page(scene, "summary");
    met &= measure_stalls("the summary");
    show_page(scene, "kernels");
    met &= measure_stalls("the histograms");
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

/* The segment is the program's memory, and the libraries' pages are shared. Reading smaps this
 * often would slow the viewer down. */
static double private_mib(void)
{
    return (double)proc_kib("self", "status", "RssAnon:") / 1024;
}

typedef struct {
    double peak_mib, refreshes_per_second;
} Phase;

static void count_refresh(ProfSession *session, guint *count)
{
    static ProfTimestamp last;
    ProfTimestamp now = prof_session_get_model(session)->whole->covers.to;
    *count += now != last;
    last = now;
}

/* It samples the memory often, since each refresh's trees come and go. */
static Phase watch_for(const Scene *scene, guint seconds)
{
    Phase phase = {0};
    guint refreshes = 0;
    gulong counting =
        g_signal_connect(scene->session, "updated", G_CALLBACK(count_refresh), &refreshes);
    gint64 start = g_get_monotonic_time(), now = start;
    for (; now - start < seconds * G_TIME_SPAN_SECOND; now = g_get_monotonic_time()) {
        run_for_ms(SAMPLE_MS);
        phase.peak_mib = MAX(phase.peak_mib, private_mib());
    }
    g_signal_handler_disconnect(scene->session, counting);
    phase.refreshes_per_second = refreshes / ((double)(now - start) / G_TIME_SPAN_SECOND);
    return phase;
}

static gboolean report_figure(const char *title, double figure, Goal goal)
{
    return report(title, (Spread){figure, figure, figure}, goal);
}

static gboolean measure_memory(const Scene *scene)
{
    const Goal memory_goal = {MEMORY_GOAL_MIB, MEMORY_GOAL_MIB};
    printf("\nThe overview, with %zu MiB of history\n", PROF_DEFAULT_HISTORY_BYTES >> 20);
    Phase first = watch_for(scene, 120), third = watch_for(scene, 60),
          fourth = watch_for(scene, 60);
    gboolean met =
        report_figure("peak private MiB, in the first two minutes", first.peak_mib, memory_goal);
    met &= report_figure("in the third", third.peak_mib, memory_goal);
    met &= report_figure("in the fourth", fourth.peak_mib, memory_goal);
    met &= report_figure("growth from the third to the fourth, %",
                         100 * (fourth.peak_mib / third.peak_mib - 1),
                         (Goal){GROWTH_GOAL_PERCENT, GROWTH_GOAL_PERCENT});
    met &= report_figure("refreshes of the totals in a second, in the fourth",
                         fourth.refreshes_per_second, (Goal){REFRESH_GOAL_HZ, 2 * REFRESH_GOAL_HZ});

    click(scene->window, "Callers");
    WAIT_UNTIL(prof_session_get_model(scene->session)->by_caller);
    settle(scene);
    for (guint row = EXPANDED_CALLERS; row-- > 0;)
        g_signal_emit_by_name(scene->table, "activate", row);
    Phase callers = watch_for(scene, 2 * PHASE_SECONDS);
    g_assert_cmpuint(count_rows(scene), >, STEPS + STAGES);
    click(scene->window, "Tree");
    return report_figure("what Callers adds, with some rows expanded, %",
                         100 * (callers.peak_mib / fourth.peak_mib - 1),
                         (Goal){CALLERS_GOAL_PERCENT, CALLERS_GOAL_PERCENT}) &&
           met;
}

/* GNU time starts it, since a child of this process would begin with this one's peak. */
static gboolean measure_report(const Scene *scene, const char *cli)
{
    g_autofree char *segment = program_dup_segment_path(scene->program), *peak_kib = NULL;
    g_autoptr(GSubprocess) time =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL,
                         "time", "-f", "%M", cli, "report", segment, NULL);
    g_assert_true(g_subprocess_communicate_utf8(time, NULL, NULL, NULL, &peak_kib, NULL));
    g_assert_true(g_subprocess_get_successful(time));
    puts("\nprof-cli report on the same program");
    return report_figure("peak resident MiB, with what it maps of the segment",
                         g_ascii_strtod(peak_kib, NULL) / 1024,
                         (Goal){REPORT_GOAL_MIB, REPORT_GOAL_MIB});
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
    g_assert_cmpint(argc, ==, 2);
    g_main_context_set_poll_func(NULL, poll_and_time);
    g_autofree char *folder = g_dir_make_tmp("libprof-bench-XXXXXX", NULL);
    g_setenv("PROF_DIR", folder, TRUE);
    g_auto(Scene) scene = scene_open();
    scene.program = program_start("large", NULL);
    scene_watch(&scene, scene.program);
    program_continue(scene.program);
    gboolean met = measure_memory(&scene);
    met &= measure_views(&scene);
    met &= report_figure("peak private MiB after all those views",
                         watch_for(&scene, PHASE_SECONDS).peak_mib,
                         (Goal){MEMORY_GOAL_MIB, MEMORY_GOAL_MIB});
    met &= measure_report(&scene, argv[1]);

    printf("\nThe viewer's share of a core; goal: under %.0f %%\n", REST_GOAL_PERCENT);
    gtk_widget_activate_action(GTK_WIDGET(scene.window), "session.pause", NULL);
    met &= measure_rest("paused, on a busy program", PHASE_SECONDS);
    gtk_widget_activate_action(GTK_WIDGET(scene.window), "session.pause", NULL);
    program_continue(scene.program);
    /* Long enough to include the refreshes that keep an open zone's time current. */
    met &= measure_rest("on a program that records nothing", 4 * PHASE_SECONDS);
    program_continue(scene.program);
    program_finish_quietly(scene.program);
    rmdir(folder);
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
