/* A drop-down that switches all the views to another metric. It is hidden while time is the only
 * metric. */
#pragma once

#include "core/session/session.h"

#include <adwaita.h>

#define PROF_TYPE_METRIC_CHOOSER prof_metric_chooser_get_type()
G_DECLARE_FINAL_TYPE(ProfMetricChooser, prof_metric_chooser, PROF, METRIC_CHOOSER, AdwBin)

void prof_metric_chooser_set_session(ProfMetricChooser *self, ProfSession *session);
