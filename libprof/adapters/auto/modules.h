/* The list of loaded modules. */
#pragma once

#include "adapters/auto/module.h"

/* Lock-free, and safe in a signal handler. */
bool prof_module_is_loaded(const ProfModule *module);

/* Returns (transfer none) (nullable): NULL if it is unknown. Needs libprof's lock. */
const ProfModule *prof_module_at(void *address);
