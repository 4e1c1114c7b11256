/* The interval of the history that the timeline shows, and the rules for panning and zooming it. */
#pragma once

#include "core/history/history.h"

typedef struct {
    ProfInterval interval;
    ProfInterval extent; /* of the history */
    gboolean follows;    /* it scrolls to keep the present in view */
    gboolean has_ended;
    gboolean was_moved; /* by the user */
} ProfTimeWindow;

void prof_time_window_init(ProfTimeWindow *window);

/* Until the user moves the window, it shows the last second of a live run, and the whole of a run
 * that has ended. */
void prof_time_window_update(ProfTimeWindow *window, ProfInterval extent, gboolean has_ended);

/* Stops following the present. The window's width is clamped, and its middle stays within the
 * run. */
void prof_time_window_show(ProfTimeWindow *window, ProfInterval interval);

/* Shows a call's interval with a margin on each side. */
void prof_time_window_frame(ProfTimeWindow *window, ProfInterval call);

/* `widths` is in widths of the window. Panning past the present resumes following it. */
void prof_time_window_pan(ProfTimeWindow *window, double widths);

/* A factor above 1 shows more. `anchor` stays in place: 0 is the left edge and 1 the right. */
void prof_time_window_zoom(ProfTimeWindow *window, double factor, double anchor);

void prof_time_window_follow(ProfTimeWindow *window);
