/* The selection's other metrics, side by side. */
#pragma once

#include "snapshot/model/tree.h"

#include <gtk/gtk.h>

#define PROF_TYPE_METRICS_LIST prof_metrics_list_get_type()
G_DECLARE_FINAL_TYPE(ProfMetricsList, prof_metrics_list, PROF, METRICS_LIST, GtkBox)

/* It hides itself if there are none. */
void prof_metrics_list_show(ProfMetricsList *self, const ProfNode *node);
