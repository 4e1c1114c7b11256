/* Turns a function's address into its zone's name: the demangled symbol, or else a file and
 * offset. */
#pragma once

#include "adapters/auto/module.h"
#include "segment/layout.h"

/* Writes the name, and returns whether PROF_INCLUDE and PROF_EXCLUDE let the function be timed.
 * `module` is (nullable). Needs libprof's lock. */
bool prof_name_function(const ProfModule *module, void *address, char name[PROF_MAX_NAME + 1]);
