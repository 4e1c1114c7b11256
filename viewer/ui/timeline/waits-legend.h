/* The key to the colours of the timeline's waits. It hides itself if there are none. */
#pragma once

#include "segment/samples.h"

#include <gtk/gtk.h>

#define PROF_TYPE_WAITS_LEGEND prof_waits_legend_get_type()
G_DECLARE_FINAL_TYPE(ProfWaitsLegend, prof_waits_legend, PROF, WAITS_LEGEND, GtkBox)

void prof_waits_legend_show(ProfWaitsLegend *self, ProfSampleSource source);
