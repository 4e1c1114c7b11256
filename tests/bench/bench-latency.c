/* How long after a kernel finishes the window has painted it, in a program that is otherwise quiet.
 */
#include "core/discovery/source-lookup.h"
#include "measure.h"
#include "support/device.h"
#include "ui/app/application.h"
#include "ui/app/window.h"
#include "ui/common/settings.h"

#include <prof-opencl.h>

#define LAUNCHES 200
#define GOAL_MS 100

static ProfSession *session;
static uint64_t painted_count, announced_events;

static void note_painted_figures(void)
{
    const ProfViewModel *model = prof_session_get_model(session);
    const ProfNode *device = model ? model->by_path->top->first_child : NULL;
    painted_count = device ? device->first_child->figures->count : 0;
}

/* This runs before the timeline hears of them, so its next frame has them all. */
static void note_events(void)
{
    ProfHistory *history = prof_session_get_history(session);
    PROF_LOCK_HISTORY(history);
    announced_events = 0;
    for (guint i = 0; i < history->series->len; i++)
        announced_events += ((const ProfSeries *)history->series->pdata[i])->kept.count;
}

static void note_painted_events(void)
{
    painted_count = announced_events;
}

static void launch_and_finish(const Device *device)
{
    cl_event event = device_launch(device, NULL);
    prof_cl_event(event, "bump");
    clReleaseEvent(event);
    clFinish(device->queue);
}

static void wait_until_painted(uint64_t count)
{
    while (painted_count < count)
        g_main_context_iteration(NULL, TRUE);
}

static void idle_for(guint milliseconds)
{
    guint timer = g_timeout_add_once(milliseconds, (GSourceOnceFunc)g_main_context_wakeup, NULL);
    while (g_main_context_find_source_by_id(NULL, timer))
        g_main_context_iteration(NULL, TRUE);
}

static gboolean measure(ProfWindow *window, const Device *device, const char *view,
                        GCallback on_painted)
{
    GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(window));
    gulong handler = g_signal_connect(clock, "after-paint", on_painted, NULL);
    gtk_widget_activate_action(GTK_WIDGET(window), "session.page", "s", view);
    idle_for(1000);

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double delays[LAUNCHES];
    for (int i = 0; i < LAUNCHES; i++) {
        idle_for(g_rand_int_range(random, 0, 100));
        uint64_t awaited = painted_count + 1;
        launch_and_finish(device);
        gint64 finished = g_get_monotonic_time();
        wait_until_painted(awaited);
        delays[i] = (double)(g_get_monotonic_time() - finished) / G_TIME_SPAN_MILLISECOND;
    }
    g_signal_handler_disconnect(clock, handler);
    qsort(delays, LAUNCHES, sizeof *delays, compare_doubles);
    gboolean met = delays[LAUNCHES - 1] <= GOAL_MS;
    printf("  the %s: median %.0f ms, longest %.0f ms; %s\n", view, delays[LAUNCHES / 2],
           delays[LAUNCHES - 1], met ? "met" : "MISSED");
    return met;
}

int main(void)
{
    g_autoptr(GtkApplication) application = prof_application_new();
    g_application_register(G_APPLICATION(application), NULL, NULL);
    g_settings_set_boolean(prof_settings(), "opens-overview", TRUE);
    Device device = device_open(0, CL_QUEUE_PROFILING_ENABLE);
    launch_and_finish(&device);

    g_autofree char *pid = g_strdup_printf("%d", getpid());
    g_autofree char *path = prof_lookup_resolve(pid, NULL);
    session = prof_session_attach(path, NULL);
    g_signal_connect(session, "history-grew", note_events, NULL);
    ProfWindow *window = prof_application_add_window(application);
    prof_window_show_session(window, session);
    gtk_window_present(GTK_WINDOW(window));

    printf("\nFrom clFinish to the painted window, over %d kernels; goal: %d ms\n", LAUNCHES,
           GOAL_MS);
    gboolean met = measure(window, &device, "overview", note_painted_figures);
    met &= measure(window, &device, "timeline", note_painted_events);
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
