/* Explains a launch that recorded less than it should have. */
#pragma once

#include "core/launch/launch.h"

/* Returns (transfer full) (nullable) a message on why nothing, or no OpenCL command, was recorded,
 * and what to do about it. NULL if nothing is amiss. */
char *prof_launch_explain(const ProfLaunch *launch, const ProfSnapshot *snapshot,
                          gboolean has_ended);
