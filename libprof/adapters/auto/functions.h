/* A table of every function that has been called, by its address. Known ones are found without a
 * lock. */
#pragma once

#include "record/plugin/function-api.h"

/* The function (transfer none), or NULL if it is not to
 * be timed. An unknown function is added only if `may_be_new`. */
ProfTimedFunction *prof_function_at(void *address, bool may_be_new);
