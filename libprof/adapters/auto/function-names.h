#pragma once

#include "adapters/auto/modules.h"
#include "segment/layout.h"

/* Writes the name of a function's zone, and returns whether the patterns want it. `module` may be
 * NULL. Needs libprof's lock. */
bool prof_name_function(ProfModule *module, void *address, char name[PROF_MAX_NAME + 1]);
