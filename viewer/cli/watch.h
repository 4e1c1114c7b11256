/* `report --watch`: a report that is redrawn until its programs end, or the user has had enough. */
#pragma once

#include "cli/outputs.h"

gboolean prof_watch(const ProfOutputs *outputs, const GPtrArray *paths, GError **error);
