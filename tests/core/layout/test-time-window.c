#include "core/layout/time-window.h"
#include "support/program.h"

static void test_the_time_window_zooms_about_its_anchor_and_stays_near_the_run(void)
{
    const int64_t second = 1000000000;
    ProfTimeWindow window;
    prof_time_window_init(&window);
    prof_time_window_update(&window, (ProfInterval){0, 10 * second}, FALSE);
    g_assert_true(window.interval.from == 9 * second && window.interval.to == 10 * second);

    prof_time_window_zoom(&window, 0.5, 0.25);
    prof_time_window_update(&window, (ProfInterval){0, 20 * second}, FALSE);
    g_assert_cmpint(window.interval.from, ==, 9 * second + second / 8);
    g_assert_cmpint(window.interval.to - window.interval.from, ==, second / 2);

    for (int i = 0; i < 100; i++)
        prof_time_window_pan(&window, -1);
    g_assert_cmpint(window.interval.to, >, 0);
    for (int i = 0; i < 100; i++)
        prof_time_window_pan(&window, 1);
    g_assert_true(window.follows && window.interval.to == 20 * second);

    prof_time_window_zoom(&window, 1e-30, 0.5);
    g_assert_cmpint(window.interval.to, >, window.interval.from);
    prof_time_window_zoom(&window, 1e30, 0.5);
    g_assert_cmpint(window.interval.to - window.interval.from, ==, 30 * second);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/time-window/zoom-and-pan",
             test_the_time_window_zooms_about_its_anchor_and_stays_near_the_run);
    return g_test_run();
}
