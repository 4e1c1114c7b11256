/* From a figure to its call on the timeline. If there is none, a toast by `widget` says why. */
#pragma once

#include "core/session/session.h"

#include <gtk/gtk.h>

void prof_jump_to_max(GtkWidget *widget, ProfSession *session, ProfViewNode *view_node);
void prof_jump_to_bar(GtkWidget *widget, ProfSession *session, ProfViewNode *view_node,
                      const ProfBucket *bar);

/* Whether its figures are the durations of single calls. */
gboolean prof_can_jump_from(const ProfViewNode *view_node);
