/* `report --sample`: samples a running program for a while, and reports on that time alone. */
#pragma once

#include "cli/outputs.h"

gboolean prof_sample(const ProfOutputs *outputs, const char *source, double seconds,
                     GError **error);
