/* A table of every function that has been called, by its address. Known ones are found without a
 * lock. */
#pragma once

#include "prof.h"

#include <stdbool.h>

/* The site at which to begin and end the function's zone (transfer none), or NULL if it is not to
 * be timed. An unknown function is added only if `may_be_new`. */
ProfSite_ *prof_function_site(void *address, bool may_be_new);
