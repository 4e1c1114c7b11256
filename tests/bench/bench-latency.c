/* How long after a kernel finishes the window has painted it, in a program that is otherwise quiet.
 */
#include "core/source.h"
#include "support/device.h"
#include "ui/application.h"
#include "ui/window.h"

#include <prof-opencl.h>

#define LAUNCHES 200
#define GOAL_MS 100

static ProfSession *session;
static uint64_t painted_count;

static void on_painted(void)
{
    const ProfReading *reading = prof_session_get_reading(session);
    const ProfNode *device = reading ? reading->by_path->top->first_child : NULL;
    painted_count = device ? device->first_child->figures.count : 0;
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

static int compare_times(const void *a, const void *b)
{
    return (*(const gint64 *)a > *(const gint64 *)b) - (*(const gint64 *)a < *(const gint64 *)b);
}

int main(void)
{
    g_autoptr(GtkApplication) application = prof_application_new();
    g_application_register(G_APPLICATION(application), NULL, NULL);
    Device device = device_open(0, CL_QUEUE_PROFILING_ENABLE);
    launch_and_finish(&device);

    g_autofree char *pid = g_strdup_printf("%d", getpid());
    g_autofree char *path = prof_source_resolve(pid, NULL);
    session = prof_session_new(path, NULL);
    ProfWindow *window = prof_window_new(application);
    prof_window_show_session(window, session);
    gtk_window_present(GTK_WINDOW(window));
    g_signal_connect(gtk_widget_get_frame_clock(GTK_WIDGET(window)), "after-paint", on_painted,
                     NULL);
    wait_until_painted(1);
    idle_for(1000);

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    gint64 delays[LAUNCHES];
    for (uint64_t i = 0; i < LAUNCHES; i++) {
        idle_for(g_rand_int_range(random, 0, 100));
        launch_and_finish(&device);
        gint64 finished = g_get_monotonic_time();
        wait_until_painted(i + 2);
        delays[i] = (g_get_monotonic_time() - finished) / G_TIME_SPAN_MILLISECOND;
    }
    qsort(delays, LAUNCHES, sizeof *delays, compare_times);
    gboolean met = delays[LAUNCHES - 1] <= GOAL_MS;
    printf("\nFrom clFinish to the painted window, over %d kernels: median %d ms, longest %d ms; "
           "goal %d ms: %s\n",
           LAUNCHES, (int)delays[LAUNCHES / 2], (int)delays[LAUNCHES - 1], GOAL_MS,
           met ? "met" : "MISSED");
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
