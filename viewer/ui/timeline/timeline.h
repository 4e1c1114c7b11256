/* The timeline widget: the calls of each thread and device against time, under an overview strip of
 * the whole history.
 *
 * Signal: "moved", when it shows another interval. */
#pragma once

#include "core/layout/time-window.h"
#include "core/session/session.h"

#include <gtk/gtk.h>

#define PROF_TYPE_TIMELINE prof_timeline_get_type()
G_DECLARE_FINAL_TYPE(ProfTimeline, prof_timeline, PROF, TIMELINE, GtkWidget)

void prof_timeline_set_session(ProfTimeline *self, ProfSession *session);

/* The adjustment that scrolls the lanes vertically. */
GtkAdjustment *prof_timeline_get_adjustment(ProfTimeline *self);
const ProfTimeWindow *prof_timeline_get_window(ProfTimeline *self);

/* A factor above 1 shows more. The zoom is anchored at the present while the timeline follows it,
 * and otherwise at the picked call or the middle. */
void prof_timeline_zoom(ProfTimeline *self, double factor);
void prof_timeline_show_all(ProfTimeline *self);
void prof_timeline_set_following(ProfTimeline *self, gboolean follows);

/* Goes to the next (1) or previous (-1) call that matches the search. False if none does. */
gboolean prof_timeline_find(ProfTimeline *self, int direction);
