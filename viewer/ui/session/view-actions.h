/* The actions that change what the figures cover, and what they are compared with. */
#pragma once

#include "core/session/session.h"

#include <gtk/gtk.h>

/* Adds the actions range, whole-run, mark, threads-apart, fold-recursion, baseline-now,
 * baseline-file and clear-baseline. `page` (transfer none) is the widget that owns `actions`. */
void prof_view_actions_add(GActionMap *actions, GtkWidget *page, ProfSession *session);

void prof_action_enable(GActionMap *actions, const char *name, gboolean enabled);
