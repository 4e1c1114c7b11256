#include "core/layout/time-window.h"

#define INITIAL_WIDTH_NS 1000000000
#define MIN_WIDTH_NS 100

static int64_t width_of(ProfInterval interval)
{
    return interval.to - interval.from;
}

void prof_time_window_init(ProfTimeWindow *window)
{
    *window = (ProfTimeWindow){.interval = {0, INITIAL_WIDTH_NS}, .follows = TRUE};
}

static void move_to_present(ProfTimeWindow *window)
{
    int64_t width = width_of(window->interval);
    ProfTimestamp to = MAX(window->extent.to, width);
    window->interval = (ProfInterval){to - width, to};
}

void prof_time_window_update(ProfTimeWindow *window, ProfInterval extent, gboolean has_ended)
{
    window->extent = extent;
    window->has_ended = has_ended;
    if (has_ended && !window->was_moved)
        window->interval = (ProfInterval){extent.from, MAX(extent.to, extent.from + MIN_WIDTH_NS)};
    else if (window->follows)
        move_to_present(window);
}

static int64_t allowed_width(const ProfTimeWindow *window, double wanted)
{
    double widest =
        MIN(MAX(1.5 * (double)window->extent.to, INITIAL_WIDTH_NS), (double)PROF_MAX_TIMESTAMP);
    return (int64_t)CLAMP(wanted, MIN_WIDTH_NS, widest);
}

void prof_time_window_show(ProfTimeWindow *window, ProfInterval interval)
{
    int64_t width = allowed_width(window, (double)width_of(interval));
    ProfTimestamp middle =
        CLAMP(interval.from + width_of(interval) / 2, 0, MAX(window->extent.to, 0));
    window->interval = (ProfInterval){middle - width / 2, middle - width / 2 + width};
    window->follows = FALSE;
    window->was_moved = TRUE;
}

void prof_time_window_frame(ProfTimeWindow *window, ProfInterval call)
{
    int64_t margin = (width_of(call) > 0 ? width_of(call) : width_of(window->interval)) / 2;
    prof_time_window_show(window, (ProfInterval){call.from - margin, call.to + margin});
}

void prof_time_window_pan(ProfTimeWindow *window, double widths)
{
    ProfInterval old = window->interval;
    int64_t shift = (int64_t)(CLAMP(widths, -2, 2) * (double)width_of(old));
    prof_time_window_show(window, (ProfInterval){old.from + shift, old.to + shift});
    if (shift > 0 && !window->has_ended && window->interval.to >= window->extent.to)
        prof_time_window_follow(window);
}

void prof_time_window_zoom(ProfTimeWindow *window, double factor, double anchor)
{
    ProfInterval old = window->interval;
    gboolean keeps_following = window->follows && !window->has_ended && (factor > 1 || anchor >= 1);
    int64_t width = allowed_width(window, factor * (double)width_of(old));
    ProfTimestamp from =
        old.from + (int64_t)(CLAMP(anchor, 0, 1) * (double)(width_of(old) - width));
    prof_time_window_show(window, (ProfInterval){from, from + width});
    if (keeps_following)
        prof_time_window_follow(window);
}

void prof_time_window_follow(ProfTimeWindow *window)
{
    window->follows = TRUE;
    move_to_present(window);
}
