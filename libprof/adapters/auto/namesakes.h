/* Tells apart different functions that have one name. Both calls need libprof's lock. */
#pragma once

#include "adapters/auto/module.h"

/* Writes what to add to the `name` of a function to tell it from the others in its module: nothing,
 * or "@file.c" for a static function, and then "#2" and so on if that is not enough. It does not
 * depend on which of them are called, or in what order. */
void prof_namesakes_ending(const ProfSymbols *symbols, uint32_t number, const char *name,
                           char *ending, size_t size);

/* Whether `module` may use that name with that ending: the first to ask keeps it. A library that is
 * loaded again from the same path counts as the same. */
bool prof_namesakes_claim(const ProfModule *module, const char *name, const char *ending);
