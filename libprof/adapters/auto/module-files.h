/* Finds a module's symbols: in its own file or, if that is stripped or has been replaced, in a
 * separate debug file of the same build. Needs libprof's lock. */
#pragma once

#include "adapters/auto/module.h"

/* The module must be loaded. Does nothing if its file is open already. */
void prof_module_open_file(ProfModule *module);
void prof_module_close_file(ProfModule *module);
