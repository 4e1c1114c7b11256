/* A chart of the distribution of a view node's calls, with marks at p50 and p99. Clicking a bar
 * shows one of its calls on the timeline. */
#pragma once

#include "core/session/session.h"

#include <gtk/gtk.h>

#define PROF_TYPE_HISTOGRAM prof_histogram_get_type()
G_DECLARE_FINAL_TYPE(ProfHistogram, prof_histogram, PROF, HISTOGRAM, GtkWidget)

/* Call this to change `view_node` (nullable), and after each update of the session. `session` is
 * (transfer none) and must outlive the histogram. */
void prof_histogram_show(ProfHistogram *self, ProfSession *session, ProfViewNode *view_node);

void prof_histogram_leave_out_first(ProfHistogram *self, gboolean leaves_out);
