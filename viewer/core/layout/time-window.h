/* The interval of the history that the timeline shows. */
#pragma once

#include "core/history/history.h"

typedef struct {
    ProfInterval interval;
    ProfInterval extent; /* of the history */
    gboolean follows;    /* the present */
    gboolean has_ended;
    gboolean was_moved; /* by the user */
} ProfTimeWindow;

void prof_time_window_init(ProfTimeWindow *window);

/* Until the user moves it, it shows the last second of a live run, and the whole of one that has
 * ended. */
void prof_time_window_update(ProfTimeWindow *window, ProfInterval extent, gboolean has_ended);

/* It stops following, and stays near the run. */
void prof_time_window_show(ProfTimeWindow *window, ProfInterval interval);

/* With room on each side. */
void prof_time_window_frame(ProfTimeWindow *window, ProfInterval call);

/* A pan past the present follows it again. */
void prof_time_window_pan(ProfTimeWindow *window, double widths);

/* A factor above 1 shows more. `anchor` stays in place: 0 is the left edge and 1 the right. */
void prof_time_window_zoom(ProfTimeWindow *window, double factor, double anchor);

void prof_time_window_follow(ProfTimeWindow *window);
