/* Jumps from a figure (a max, or a histogram's bar) to a call behind it on the timeline. If there
 * is no such call, a toast in the window of `widget` says why. */
#pragma once

#include "core/session/session.h"

#include <gtk/gtk.h>

void prof_jump_to_max(GtkWidget *widget, ProfSession *session, ProfViewNode *view_node);
void prof_jump_to_bar(GtkWidget *widget, ProfSession *session, ProfViewNode *view_node,
                      const ProfBucket *bar);

/* Whether the figures of `view_node` (nullable) are the durations of single calls. */
gboolean prof_can_jump_from(const ProfViewNode *view_node);
