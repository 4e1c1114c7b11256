/* Names for lambdas and other unnamed types that stay the same when unrelated code changes.
 * Compilers number these through a whole source file, as in main::$_7. Here they are numbered
 * within their function, class or namespace, as in main::lambda#1 and main::unnamed#1. */
#pragma once

#include "adapters/auto/symbols.h"
#include "base/symbol-text.h"

/* Demangles a function's symbol, with such names. Needs libprof's lock. */
void prof_demangle_stably(const ProfSymbols *symbols, uint32_t number,
                          char name[PROF_MAX_FUNCTION_NAME]);
