/* The distribution of an item's calls, with marks at p50 and p99. */
#pragma once

#include "core/items.h"

#include <gtk/gtk.h>

#define PROF_TYPE_HISTOGRAM prof_histogram_get_type()
G_DECLARE_FINAL_TYPE(ProfHistogram, prof_histogram, PROF, HISTOGRAM, GtkWidget)

/* Call it after each update, too. */
void prof_histogram_show(ProfHistogram *self, const ProfItem *item, gboolean logarithmic);
