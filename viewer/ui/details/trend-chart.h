/* A chart of a view node's mean and p99 over the run. */
#pragma once

#include "core/session/session.h"

#include <gtk/gtk.h>

#define PROF_TYPE_TREND prof_trend_get_type()
G_DECLARE_FINAL_TYPE(ProfTrend, prof_trend, PROF, TREND, GtkWidget)

/* Call this when the selection changes, and after each update of the session. */
void prof_trend_show(ProfTrend *self, ProfViewModel *model, const ProfViewNode *view_node);
