/* `prof-cli report --watch`: redraws a report until its programs end or the user interrupts it. */
#pragma once

#include "cli/outputs.h"

gboolean prof_watch(const ProfOutputs *outputs, const GPtrArray *paths, GError **error);
