/* A view node's mean and p99, plotted over the run. */
#pragma once

#include "core/session/session.h"

#include <gtk/gtk.h>

#define PROF_TYPE_TREND prof_trend_get_type()
G_DECLARE_FINAL_TYPE(ProfTrend, prof_trend, PROF, TREND, GtkWidget)

/* Call it after each update, too. */
void prof_trend_show(ProfTrend *self, ProfViewModel *model, const ProfViewNode *view_node);
