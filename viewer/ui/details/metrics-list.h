/* A list in the details pane: the min, mean and max of each metric of the selection, apart from the
 * metric that the views show. */
#pragma once

#include "snapshot/model/tree.h"

#include <gtk/gtk.h>

#define PROF_TYPE_METRICS_LIST prof_metrics_list_get_type()
G_DECLARE_FINAL_TYPE(ProfMetricsList, prof_metrics_list, PROF, METRICS_LIST, GtkBox)

/* The list hides itself if the node has no other metrics. */
void prof_metrics_list_show(ProfMetricsList *self, const ProfNode *node);
