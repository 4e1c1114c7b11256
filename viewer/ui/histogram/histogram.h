/* The distribution of a view node's calls, with marks at p50 and p99. A bar leads to one of its
 * calls.
 */
#pragma once

#include "core/session/session.h"

#include <gtk/gtk.h>

#define PROF_TYPE_HISTOGRAM prof_histogram_get_type()
G_DECLARE_FINAL_TYPE(ProfHistogram, prof_histogram, PROF, HISTOGRAM, GtkWidget)

/* Call it after each update, too. It borrows the session. */
void prof_histogram_show(ProfHistogram *self, ProfSession *session, ProfViewNode *view_node);
